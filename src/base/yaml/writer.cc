#include "base/yaml/writer.h"

#include <boost/locale/encoding_utf.hpp>
#include <yaml-cpp/emitter.h>

#include <algorithm>

#include "base/duration.h"
#include "base/yaml/scalar.h"

namespace scrim::inline base {
namespace {

constexpr std::size_t kLineWidth = 100;

/// yaml-cpp would leave `yes` and `0555` without quotes.
bool NeedsNoQuotes(const std::string& text) {
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  const auto is_harmless = [&](char c) {
    return is_letter(c) || IsDigit(c) || std::string_view("-_./$=").find(c) != std::string::npos;
  };
  if (text.empty() || !std::ranges::all_of(text, is_harmless)) return false;
  // Other YAML parsers read more strings as numbers and dates than ours does.
  const bool has_safe_start = is_letter(text[0]) || text[0] == '$' || ParseDuration(text) ||
                              (text.starts_with("--") && !text.starts_with("---"));
  return has_safe_start && ResolveScalar("?", text) == Json(text);
}

/// yaml-cpp drops noncharacters, and does not escape DEL or Unicode's line breaks. We escape those
/// beforehand, with DEL as a placeholder for the backslash, which yaml-cpp would double.
constexpr char kBackslashPlaceholder = 0x7F;

YAML::Emitter& EmitString(YAML::Emitter& out, const std::string& text) {
  using boost::locale::conv::utf_to_utf;
  if (NeedsNoQuotes(text)) return out << text;
  std::string escaped;
  for (const char32_t code : utf_to_utf<char32_t>(text)) {
    const bool noncharacter = (code >= 0xFDD0 && code <= 0xFDEF) || (code & 0xFFFE) == 0xFFFE;
    escaped += noncharacter || code == kBackslashPlaceholder || code == 0x2028 || code == 0x2029
                   ? fmt::format("{}U{:08x}", kBackslashPlaceholder, std::uint32_t{code})
                   : utf_to_utf<char>(&code, &code + 1);
  }
  return out << YAML::DoubleQuoted << escaped;
}

YAML::Emitter& Emit(YAML::Emitter& out, const Json& value, const Strings& leading,
                    std::size_t depth, std::size_t key_width) {
  if (value.is_string()) return EmitString(out, value.text());
  if (value.is_null()) return out << YAML::Null;
  if (!value.is_structured()) return out << Dump(value);

  // Top-level structures, such as a scenario's steps, are easier to read with one key per line.
  const bool force_block_style =
      depth == 0 || (depth == 1 && value.is_array() && !value.empty() && value[0].is_object()) ||
      (depth == 2 && key_width == 0);
  if (value.empty() ||
      (!force_block_style && 2 * depth + key_width + Dump(value).size() <= kLineWidth))
    out << YAML::Flow;
  if (value.is_array()) {
    out << YAML::BeginSeq;
    for (const Json& item : value.elements()) Emit(out, item, leading, depth + 1, 0);
    return out << YAML::EndSeq;
  }
  Strings keys;
  for (const auto& [key, inner] : value.members()) keys.push_back(key);
  std::ranges::stable_sort(keys, {},
                           [&](const std::string& key) { return std::ranges::find(leading, key); });
  out << YAML::BeginMap;
  for (const std::string& key : keys) {
    if (key.size() >= kLineWidth) out << YAML::LongKey;
    EmitString(out, key);
    Emit(out, value[key], leading, depth + 1, key.size());
  }
  return out << YAML::EndMap;
}

}  // namespace

std::string WriteYaml(const Json& value, const Strings& leading) {
  YAML::Emitter out;
  Emit(out, value, leading, 0, 0);
  std::string text(out.c_str(), out.size());
  std::ranges::replace(text, kBackslashPlaceholder, '\\');
  return text + "\n";
}

}  // namespace scrim::inline base
