#include "base/yaml/writer.h"

#include <algorithm>
#include <bit>

#include "base/duration.h"
#include "base/yaml/scalar.h"

namespace scrim::inline base {
namespace {

constexpr std::size_t kLineWidth = 100;

bool MayStayPlain(const std::string& text) {
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  const auto is_harmless = [&](char c) {
    return is_letter(c) || IsDigit(c) || std::string_view("-_./$=").find(c) != std::string::npos;
  };
  if (text.empty() || !std::ranges::all_of(text, is_harmless)) return false;
  // Other readers take more for numbers and dates than we do.
  const bool starts_well = is_letter(text[0]) || text[0] == '$' || ParseDuration(text) ||
                           (text.starts_with("--") && !text.starts_with("---"));
  return starts_well && ResolveScalar("?", text) == Json(text);
}

/// JSON's quoting is YAML's, but for the characters that YAML takes for breaks or forbids.
std::string Quoted(const std::string& text) {
  const std::string json = Dump(text);
  std::string quoted;
  for (std::size_t at = 0; at < json.size();) {
    const auto first = static_cast<unsigned char>(json[at]);
    const std::size_t size = first < 0x80 ? 1 : std::countl_one(first);
    unsigned code = size == 1 ? first : first & (0x7FU >> size);
    for (std::size_t i = 1; i < size; ++i) code = code << 6 | (json[at + i] & 0x3F);
    const bool special = (code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029 ||
                         code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
    quoted += special ? fmt::format("\\u{:04x}", code) : json.substr(at, size);
    at += size;
  }
  return quoted;
}

std::string Spell(const std::string& text) { return MayStayPlain(text) ? text : Quoted(text); }

class YamlWriter {
 public:
  explicit YamlWriter(const Strings& leading) : leading_(leading) {}

  /// Starts on a line that already has `indent` columns.
  void Block(const Json& value, std::size_t indent) {
    if (!value.is_structured() || value.empty()) {
      Flow(value, std::string::npos);
      text_ += '\n';
    } else if (value.is_array()) {
      Items(value, indent);
    } else {
      Entries(value, indent);
    }
  }

  std::string Take() { return std::move(text_); }

 private:
  void Items(const Json& list, std::size_t indent) {
    for (const Json& item : list) {
      if (&item != &list.front()) text_.append(indent, ' ');
      text_ += "- ";
      // The steps of a scenario, and the like, read better a key a line.
      if (indent <= 2 || !FitsOnLine(item, "")) Block(item, indent + 2);
    }
  }

  void Entries(const Json& map, std::size_t indent) {
    bool first = true;
    for (const std::string& key : KeysOf(map)) {
      if (!std::exchange(first, false)) text_.append(indent, ' ');
      text_ += key.size() < kLineWidth ? Spell(key) + ":"
                                       : "? " + Spell(key) + "\n" + std::string(indent, ' ') + ":";
      const Json& value = map[key];
      const bool has_parts = value.is_structured() && !value.empty();
      const bool top_list = indent == 0 && value.is_array() && has_parts && value[0].is_object();
      if (!top_list && FitsOnLine(value, " ")) continue;
      text_ += has_parts ? "\n" + std::string(indent + 2, ' ') : " ";
      Block(value, indent + 2);
    }
  }

  /// Writes the rest of the line, or nothing.
  bool FitsOnLine(const Json& value, std::string_view before) {
    const std::size_t start = text_.size();
    const std::size_t end = text_.rfind('\n') + 1 + kLineWidth;
    text_ += before;
    Flow(value, end);
    const bool fits = text_.size() <= end;
    fits ? text_.push_back('\n') : text_.resize(start);
    return fits;
  }

  /// Gives up once the text is longer than `end`.
  void Flow(const Json& value, std::size_t end) {
    if (text_.size() > end) return;
    if (!value.is_structured()) {
      text_ += value.is_string() ? Spell(StringAt(value, {})) : Dump(value);
      return;
    }
    text_ += value.is_array() ? '[' : '{';
    const Strings keys = KeysOf(value);
    for (std::size_t i = 0; i < value.size() && text_.size() <= end; ++i) {
      if (i > 0) text_ += ", ";
      if (value.is_object()) text_ += Spell(keys[i]) + ": ";
      Flow(value.is_object() ? value[keys[i]] : value[i], end);
    }
    text_ += value.is_array() ? ']' : '}';
  }

  Strings KeysOf(const Json& value) const {
    Strings keys;
    if (!value.is_object()) return keys;
    for (const auto& [key, inner] : value.items()) keys.push_back(key);
    std::ranges::stable_sort(
        keys, {}, [this](const std::string& key) { return std::ranges::find(leading_, key); });
    return keys;
  }

  const Strings& leading_;
  std::string text_;
};

}  // namespace

std::string WriteYaml(const Json& value, const Strings& leading) {
  YamlWriter writer(leading);
  writer.Block(value, 0);
  return writer.Take();
}

}  // namespace scrim::inline base
