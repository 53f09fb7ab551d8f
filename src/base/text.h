#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scrim::inline base {

using Strings = std::vector<std::string>;
using StringMap = std::map<std::string, std::string, std::less<>>;

/// The value under `key`, or the empty string.
std::string ValueOf(const StringMap& map, std::string_view key);

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }

/// The whole of `text` as a decimal integer.
std::optional<std::int64_t> ParseInt(std::string_view text);

std::string_view Trim(std::string_view text);
std::string Lowercase(std::string_view text);
std::string Uppercase(std::string_view text);

void ReplaceAll(std::string& text, std::string_view from, std::string_view to);

/// Keeps empty parts, so the result is never empty.
Strings Split(std::string_view text, char separator);
std::string Join(const Strings& parts, std::string_view separator = ", ");

/// `1 seed`, `2 seeds`.
std::string Pluralize(std::size_t count, std::string_view noun);

/// Foreign text made fit for a message: quoted, escaped, and cut if it is long.
std::string Quote(std::string_view text);

/// Text for a terminal or a report: control characters but for line ends and tabs, and the
/// characters that reorder text or that XML forbids, become `\u001b`. Bytes that are not UTF-8
/// become U+FFFD. JSON and what WriteYaml writes keep their meaning.
std::string Printable(std::string_view text);

/// The same with line ends escaped too, for foreign text inside one of our lines.
std::string OneLine(std::string_view text);

/// The word, quoted if a shell would split or expand it.
std::string ForShell(const std::string& word);

/// Edits from one word to the other, where swapping two neighbours is one edit.
std::size_t EditDistance(std::string_view a, std::string_view b);

/// ` (did you mean "x"?)` for a near miss, else ` (known: a, b)` where the list is short.
std::string Suggest(std::string_view typed, const Strings& known);

}  // namespace scrim::inline base
