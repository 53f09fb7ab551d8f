#include "fakes/kube/schema.h"

#include <re2/re2.h>

#include <set>

namespace scrim::fakes {
namespace {

/// Null for an unknown field.
const Json& SchemaOfField(const Json& schema, const std::string& key) {
  const Json& declared = At(schema, {"properties", key});
  return declared.is_null() ? At(schema, {"additionalProperties"}) : declared;
}

void Conform(const Json& schema, Json& value, bool root) {
  if (value.is_array() && schema.contains("items")) {
    for (Json& item : value) Conform(schema["items"], item, false);
  }
  if (!value.is_object()) return;
  const auto is_meta = [&](const std::string& key) {
    return (root || At(schema, {"x-kubernetes-embedded-resource"}) == true) &&
           (key == "apiVersion" || key == "kind" || key == "metadata");
  };
  const bool preserves = At(schema, {"x-kubernetes-preserve-unknown-fields"}) == true;
  std::erase_if(value.get_ref<Json::object_t&>(), [&](const auto& entry) {
    const Json& field = SchemaOfField(schema, entry.first);
    if (is_meta(entry.first)) return false;
    return field.is_null() ? !preserves : entry.second.is_null() && At(field, {"nullable"}) != true;
  });
  for (const auto& [key, field] : At(schema, {"properties"}).items()) {
    if (field.contains("default")) value.emplace(key, field["default"]);
  }
  for (auto& [key, inner] : value.get_ref<Json::object_t&>()) {
    const Json& field = SchemaOfField(schema, key);
    if (field.is_object() && !is_meta(key)) Conform(field, inner, false);
  }
}

bool HasType(const Json& value, const std::string& type) {
  if (type == "integer") return value.is_number_integer();
  return type.empty() || type == value.type_name();
}

void CheckBounds(const Json& schema, const Field& value, const Json& amount, const char* least,
                 const char* most, const char* unit) {
  if (schema.contains(least) && amount < schema[least])
    value.Invalid(fmt::format("must be at least {}{}", Dump(schema[least]), unit));
  if (schema.contains(most) && amount > schema[most])
    value.Invalid(fmt::format("must be at most {}{}", Dump(schema[most]), unit));
}

void CheckText(const Json& schema, const Field& value) {
  const std::string text = value.String();
  CheckBounds(schema, value, text.size(), "minLength", "maxLength", " characters");
  const std::string& pattern = StringAt(schema, {"pattern"});
  if (pattern.empty()) return;
  static thread_local std::map<std::string, RE2> compiled;
  const RE2& expression = compiled.try_emplace(pattern, pattern, RE2::Quiet).first->second;
  if (expression.ok() && !RE2::PartialMatch(text, expression))
    value.Invalid(fmt::format("{} must match {}", Quote(text), pattern));
}

void CheckItems(const Json& schema, const Field& value) {
  CheckBounds(schema, value, value.json().size(), "minItems", "maxItems", " items");
  const bool is_set = StringAt(schema, {"x-kubernetes-list-type"}) == "set";
  std::set<Json> seen;
  for (const Field& item : value.Items()) {
    CheckSchema(At(schema, {"items"}), item);
    if (is_set && !seen.insert(item.json()).second) item.Invalid("is there twice");
  }
}

void CheckFields(const Json& schema, const Field& value) {
  CheckBounds(schema, value, value.json().size(), "minProperties", "maxProperties", " keys");
  for (const Json& key : At(schema, {"required"})) {
    if (key.is_string()) value.Required(key.get_ref<const std::string&>());
  }
  for (const auto& [key, inner] : value.json().get_ref<const Json::object_t&>())
    CheckSchema(SchemaOfField(schema, key), value[key]);
}

}  // namespace

void PruneAndDefault(const Json& schema, Json& object) { Conform(schema, object, true); }

void CheckSchema(const Json& schema, const Field& value) {
  const Json& json = value.json();
  if (!schema.is_object() || (json.is_null() && At(schema, {"nullable"}) == true)) return;
  if (const std::string& type = StringAt(schema, {"type"}); !HasType(json, type))
    return value.Invalid("must be of type " + type);
  if (const Json& choices = At(schema, {"enum"});
      !choices.empty() && std::find(choices.begin(), choices.end(), json) == choices.end())
    value.Invalid(fmt::format("{} is not one of {}", Dump(json), Dump(choices)));
  if (json.is_number()) CheckBounds(schema, value, json, "minimum", "maximum", "");
  if (json.is_string()) CheckText(schema, value);
  if (json.is_array()) CheckItems(schema, value);
  if (json.is_object()) CheckFields(schema, value);
}

}  // namespace scrim::fakes
