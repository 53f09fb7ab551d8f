#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/yaml/document.h"

namespace scrim::inline base {

/// The text that libyaml reads, a line at a time. libyaml refuses a few spellings that kubectl or
/// YAML 1.2 allow: `"\'"`, `[:80]`, `{a:}`, `&a.b`, `---#`, and a tab on an empty line. The
/// character at fault is masked by one that libyaml takes for a letter, or the blanks are changed.
class YamlInput {
 public:
  explicit YamlInput(std::string_view text) : rest_(text) {}

  /// Fills the start of the buffer, and counts the bytes. None means the end.
  std::size_t Read(std::span<unsigned char> buffer);

  /// The text of a scalar, with its masked characters back.
  std::string Unmask(std::string text, bool double_quoted) const;

  /// Of a byte in one of the last two lines, by its offset in all that was read.
  Position PositionAt(std::size_t offset) const;

 private:
  std::string_view WithoutStrayTabs(std::string_view line);
  void AppendMasked(std::string_view line);

  std::string_view rest_;
  std::string line_;
  std::size_t line_offset_ = 0;
  std::size_t previous_offset_ = 0;
  std::size_t sent_ = 0;  // Of `line_`.
  int line_number_ = 0;
  bool masked_ = false;
  bool after_quote_ = false;                 // Whether the last character but blanks was one.
  std::optional<std::size_t> block_indent_;  // The least that a line of an open block scalar has.
};

}  // namespace scrim::inline base
