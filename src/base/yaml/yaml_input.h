#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/yaml/document.h"

namespace scrim::inline base {

/// Supplies text to libyaml, a line at a time. libyaml refuses a few spellings that kubectl or YAML
/// 1.2 allow: `"\'"`, `[:80]`, `{a:}`, `&a.b`, `---#`, and a tab on an empty line. The offending
/// character is masked by one that libyaml reads as a letter, or whitespace is changed.
class YamlInput {
 public:
  explicit YamlInput(std::string_view text) : rest_(text) {}

  /// Copies the next bytes into `buffer` and returns their count, which is 0 at the end.
  std::size_t Read(std::span<unsigned char> buffer);

  /// The text of a scalar, with its masked characters restored.
  std::string Unmask(std::string text, bool double_quoted) const;

  /// The position of a byte in one of the last two lines, from its offset in the whole input.
  TextPosition PositionAt(std::size_t offset) const;

 private:
  std::string_view WithoutStrayTabs(std::string_view line);
  void AppendMasked(std::string_view line);

  std::string_view rest_;
  std::string line_;
  std::size_t line_offset_ = 0;
  std::size_t previous_offset_ = 0;
  std::size_t sent_ = 0;  // Bytes of `line_` that Read has returned.
  int line_number_ = 0;
  bool masked_ = false;
  bool after_quote_ = false;                 // Whether the last non-blank was a quote.
  std::optional<std::size_t> block_indent_;  // Minimum indent of the open block scalar's lines.
};

}  // namespace scrim::inline base
