#include "base/yaml/yaml_input.h"

#include <algorithm>

namespace scrim::inline base {
namespace {

// The first two are Unicode noncharacters. The third is ASCII, as an anchor's name must be.
constexpr std::string_view kBackslashMask = "\uFDD0";
constexpr std::string_view kColonMask = "\uFDD1";
constexpr std::string_view kDotMask = "_uFDD2_";

bool IsAnyOf(char c, std::string_view set) { return std::ranges::find(set, c) != set.end(); }

/// Any `#` may start the comment after the `|` or `>`, or be part of a quoted key.
bool OpensBlockScalar(std::string_view line) {
  for (std::size_t end = line.size(); end != std::string_view::npos; end = line.rfind('#')) {
    line = line.substr(0, end);
    line = line.substr(0, line.find_last_not_of(" \t\n+-123456789") + 1);
    if (line.ends_with('|') || line.ends_with('>')) return true;
  }
  return false;
}

}  // namespace

std::size_t YamlInput::Read(std::span<unsigned char> buffer) {
  if (sent_ == line_.size() && !rest_.empty()) {
    const std::string_view line = rest_.substr(0, std::min(rest_.find('\n'), rest_.size() - 1) + 1);
    rest_.remove_prefix(line.size());
    previous_offset_ = line_offset_;
    line_offset_ += sent_;
    sent_ = 0;
    ++line_number_;
    line_.clear();
    AppendMasked(line.starts_with("---#") ? "---\n" : WithoutStrayTabs(line));
    if (!line_.ends_with('\n')) line_ += '\n';  // As kubectl does.
  }
  const std::size_t count = std::min(buffer.size(), line_.size() - sent_);
  std::copy_n(line_.data() + sent_, count, buffer.data());
  sent_ += count;
  return count;
}

/// Whitespace on an empty line or before a comment is significant only in a block scalar.
std::string_view YamlInput::WithoutStrayTabs(std::string_view line) {
  const std::size_t indent = line.find_first_not_of(' ');
  const std::string_view content =
      line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
  const bool is_empty = content.empty() || content == "\n";
  if (block_indent_ && (is_empty || indent >= *block_indent_)) return line;
  block_indent_.reset();
  if (OpensBlockScalar(line)) block_indent_ = IsAnyOf(content[0], "|>") ? indent : indent + 1;
  const bool has_tab = indent < line.size() - content.size();
  if (has_tab && is_empty) return "\n";
  return has_tab && content.starts_with('#') ? content : line;
}

void YamlInput::AppendMasked(std::string_view line) {
  bool starts_word = true;
  bool in_anchor = false;
  bool escaped = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    const char next = i + 1 < line.size() ? line[i + 1] : '\n';
    std::string_view mask;
    if (c == '\\' && !escaped && next == '\'') mask = kBackslashMask;
    if (c == '.' && in_anchor) mask = kDotMask;
    if (c == ':' && !after_quote_ && !IsAnyOf(next, " \t\n") && starts_word != IsAnyOf(next, ",]}"))
      mask = kColonMask;
    if (mask.empty()) {
      line_ += c;
    } else {
      line_ += mask;
      masked_ = true;
    }

    escaped = c == '\\' && !escaped;
    if (starts_word) in_anchor = c == '&' || c == '*';
    if (c != ' ' && c != '\t' && c != '\n') after_quote_ = c == '"' || c == '\'';
    starts_word = c == ' ' || c == '\t' || c == '[' || c == '{' || c == ',';
  }
}

std::string YamlInput::Unmask(std::string text, bool double_quoted) const {
  if (!masked_) return text;
  ReplaceAll(text, kBackslashMask, double_quoted ? "" : "\\");
  ReplaceAll(text, kColonMask, ":");
  ReplaceAll(text, kDotMask, ".");
  return text;
}

TextPosition YamlInput::PositionAt(std::size_t offset) const {
  if (offset < line_offset_)
    return {line_number_ - 1,
            static_cast<int>(std::max(offset, previous_offset_) - previous_offset_) + 1};
  return {line_number_, static_cast<int>(offset - line_offset_) + 1};
}

}  // namespace scrim::inline base
