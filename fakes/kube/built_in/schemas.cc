#include "fakes/kube/built_in/schemas.h"

#include <limits>
#include <stdexcept>

#include "fakes/kube/built_in/checks.h"
#include "fakes/kube/schema.h"
#include "model/crds.h"

namespace scrim::fakes {
namespace {

const Json& TypeTable() {
  static const Json kTable = ParseJson(
#include "types.json.inc"
                                 )
                                 .value();
  return kTable;
}

/// Expands the tables' words. A mistake in rules.yaml throws, so that any test shows it.
class SchemaBuilder {
 public:
  SchemaBuilder() {
    for (const auto& [type, rules] : rules_.members()) {
      for (const auto& [field, words] : rules.members()) {
        if (!field.starts_with('$') && !TypeTable()["types"][type].contains(field))
          throw std::logic_error(fmt::format("rules.yaml: {} has no field {}", type, field));
      }
    }
  }

  const Json& SchemaOf(const std::string& type) {
    if (const auto known = schemas_.find(type); known != schemas_.end()) return known->second;
    Json schema = Build(type);
    schema["nullable"] = !schema.contains("required");  // Go reads null as the zero value.
    return schemas_[type] = std::move(schema);
  }

  std::map<std::string, Json> Take() { return std::move(schemas_); }

 private:
  Json Build(const std::string& type) {
    using Int32 = std::numeric_limits<std::int32_t>;
    if (type.starts_with("[]")) return {{"type", "array"}, {"items", SchemaOf(type.substr(2))}};
    if (type.starts_with("{}"))
      return {{"type", "object"}, {"additionalProperties", SchemaOf(type.substr(2))}};
    if (type == "any") return {{"x-kubernetes-preserve-unknown-fields", true}};
    if (type == "int-or-string") return {{"x-kubernetes-int-or-string", true}};
    if (type == "quantity") return {{kChecksKey, Json::array({type})}};
    if (type == "time" || type == "byte")
      return {{"type", "string"}, {kChecksKey, Json::array({type})}};
    if (type == "int32")
      return {{"type", "integer"}, {"minimum", Int32::min()}, {"maximum", Int32::max()}};
    return TypeTable()["types"].contains(type) ? BuildStruct(type) : Json{{"type", type}};
  }

  Json BuildStruct(const std::string& type) {
    const Json& rules = rules_[type];
    Json schema = {{"type", "object"}};
    Strings optional;
    for (const auto& [field, generated] : TypeTable()["types"][type].members()) {
      const std::string& added = rules[field].text();
      const Strings words = Split(generated.text() + (added.empty() ? "" : " " + added), ' ');
      Json property = SchemaOf(words[0]);
      for (std::size_t i = 1; i < words.size(); ++i) AddWord(words[i], property);
      schema["properties"][field] = std::move(property);
      if (std::ranges::count(words, "required") > 0) {
        schema["required"].push_back(field);
      } else {
        optional.push_back(field);
      }
    }
    for (const auto& [rule, key] :
         {std::pair("$one", kOneOfKey), std::pair("$atMostOne", kAtMostOneOfKey)}) {
      if (rules.contains(rule))
        schema[key] = rules[rule] == "all" ? optional : Split(rules[rule].text(), ' ');
    }
    if (FindFieldCheck(type) != nullptr) schema[kChecksKey].push_back(type);
    return schema;
  }

  static void AddWord(const std::string& word, Json& schema) {
    const std::size_t colon = word.find(':');
    const std::string name = word.substr(0, colon);
    const std::string argument = colon == std::string::npos ? "" : word.substr(colon + 1);
    if (name == "required") {
      schema[kNotEmptyKey] = true;
    } else if (name == "merge") {
      schema[kMergeKey] = argument;
    } else if (name == "unique") {
      schema[kUniqueByKey] = argument;
    } else if (name == "keys") {
      schema[kKeyFormatKey] = argument;
    } else if (schema.contains("items")) {
      AddWord(word, schema["items"]);
    } else if (schema.contains("additionalProperties")) {
      AddWord(word, schema["additionalProperties"]);
    } else {
      AddWordOfValue(name, argument, schema);
    }
  }

  static void AddWordOfValue(const std::string& name, const std::string& argument, Json& schema) {
    if (name == "retain-keys") {
      schema[kRetainKeysKey] = true;
    } else if (name == "enum") {
      schema["enum"] = Split(argument + "|", '|');  // Go cannot tell "" from a missing string.
    } else if (const std::size_t dots = name.find(".."); dots != std::string::npos) {
      schema["minimum"] = ParseInt(name.substr(0, dots)).value();
      if (const auto most = ParseInt(name.substr(dots + 2))) schema["maximum"] = *most;
    } else if (FindFieldCheck(name) != nullptr) {
      schema[kChecksKey].push_back(name);
    } else {
      throw std::logic_error("rules.yaml: unknown word " + name);
    }
  }

  const Json rules_ = model::ParseBuiltInYaml(
#include "rules.yaml.inc"
  );
  std::map<std::string, Json> schemas_;
};

}  // namespace

const Json& BuiltInKindTable() { return TypeTable()["kinds"]; }

const Json& BuiltInSchema(const std::string& type) {
  static const std::map<std::string, Json> kSchemas = [] {
    SchemaBuilder builder;
    for (const Json& kind : BuiltInKindTable().elements()) builder.SchemaOf(kind["type"].text());
    return builder.Take();
  }();
  return kSchemas.at(type);
}

Json WithObjectMeta(Json schema) {
  if (!At(schema, {"properties"}).is_object()) schema["properties"] = Json::object();
  for (const char* key : {"apiVersion", "kind", "metadata"})
    schema["properties"][key] = BuiltInSchema("core.v1.Pod")["properties"][key];
  return schema;
}

}  // namespace scrim::fakes
