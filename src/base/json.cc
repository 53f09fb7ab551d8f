#include "base/json.h"

namespace scrim::inline base {

Result<Json> ParseJson(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    return Fail("not JSON: {}", error.what());
  }
}

std::string Dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

const Json& At(const Json& json, std::initializer_list<std::string_view> keys) {
  static const Json kNull;
  const Json* value = &json;
  for (const std::string_view key : keys) {
    const auto found = value->find(key);
    if (found == value->end()) return kNull;
    value = &*found;
  }
  return *value;
}

const std::string& StringAt(const Json& json, std::initializer_list<std::string_view> keys) {
  static const std::string kEmpty;
  const Json& value = At(json, keys);
  return value.is_string() ? value.get_ref<const std::string&>() : kEmpty;
}

}  // namespace scrim::inline base
