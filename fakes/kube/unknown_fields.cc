#include "fakes/kube/unknown_fields.h"

namespace scrim::fakes {
namespace {

void CollectUnknownFields(const Json& schema, const Json& value, const Json& old,
                          const std::string& path, Strings& found) {
  constexpr std::size_t kMaxNamed = 10;
  if (schema.empty() || value == old) return;
  for (std::size_t i = 0; i < value.elements().size(); ++i)
    CollectUnknownFields(schema["items"], value[i], old[i], fmt::format("{}[{}]", path, i), found);
  for (const auto& [key, inner] : value.members()) {
    const Json& inner_schema = SchemaOfKey(schema, key);
    if (!inner_schema.is_null() && !inner.is_structured()) continue;
    const std::string place = path.empty() ? key : fmt::format("{}.{}", path, key);
    if (inner_schema.is_null() && !old.contains(key) && found.size() < kMaxNamed)
      found.push_back(
          fmt::format("unknown field \"{}\"{}", OneLine(place), SuggestField(schema, key)));
    CollectUnknownFields(inner_schema, inner, old[key], place, found);
  }
}

}  // namespace

const Json& SchemaOfKey(const Json& schema, std::string_view key) {
  static const Json kAnything = Json::object();
  if (const Json* declared = schema["properties"].find(key)) return *declared;
  if (schema["additionalProperties"].is_object()) return schema["additionalProperties"];
  const bool is_meta = schema["x-kubernetes-embedded-resource"] == true &&
                       (key == "apiVersion" || key == "kind" || key == "metadata");
  const bool keeps_any = schema["type"] != "object" || schema["additionalProperties"] == true ||
                         schema["x-kubernetes-preserve-unknown-fields"] == true;
  return is_meta || keeps_any ? kAnything : kNullJson;
}

std::string SuggestField(const Json& schema, std::string_view key) {
  Strings known;
  for (const auto& [name, field] : schema["properties"].members()) known.push_back(name);
  return Suggest(key, known);
}

Strings DescribeUnknownFields(const Json& schema, const Json& object, const Json& old) {
  Strings found;
  CollectUnknownFields(schema, object, old, "", found);
  return found;
}

}  // namespace scrim::fakes
