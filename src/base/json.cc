#include "base/json.h"

namespace scrim::inline base {
namespace {

constexpr int kMaxJsonDepth = 1000;

/// The parser does not recurse, but copying, comparing and printing do.
bool NestsTooDeeply(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\') ++at;
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > kMaxJsonDepth) return true;
  }
  return false;
}

/// Orders as a string does. Keys mostly differ in their first byte, so a call of memcmp would cost
/// more than the comparison.
struct InlineKey {
  std::string_view text;

  std::strong_ordering operator<=>(const std::string& other) const {
    if (text.empty() || text[0] == other[0]) return 0 <=> other.compare(text);
    return static_cast<unsigned char>(text[0]) <=> static_cast<unsigned char>(other[0]);
  }
};

}  // namespace

Result<Json> ParseJson(std::string_view text) {
  if (NestsTooDeeply(text)) return Fail("the JSON is nested more than {} deep", kMaxJsonDepth);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();  // After its tag, and before the text it quotes.
    const std::size_t start = what.find("] ") + 2;
    return Fail("not JSON: {}", what.substr(start, what.find("; last read") - start));
  }
}

std::string Dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

const Json* FindMember(const Json& json, std::string_view key) {
  if (!json.is_object()) return nullptr;
  const auto& members = json.get_ref<const Json::object_t&>();
  const auto found = members.find(InlineKey{key});
  return found == members.end() ? nullptr : &found->second;
}

const Json& At(const Json& json, std::initializer_list<std::string_view> keys) {
  static const Json kNull;
  const Json* value = &json;
  for (const std::string_view key : keys) {
    value = FindMember(*value, key);
    if (value == nullptr) return kNull;
  }
  return *value;
}

const std::string& StringAt(const Json& json, std::initializer_list<std::string_view> keys) {
  static const std::string kEmpty;
  const Json& value = At(json, keys);
  return value.is_string() ? value.get_ref<const std::string&>() : kEmpty;
}

}  // namespace scrim::inline base
