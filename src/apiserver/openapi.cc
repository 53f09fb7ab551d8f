#include "apiserver/openapi.h"

#include "base/flags.h"
#include "base/hash.h"

namespace scrim::apiserver {
namespace {

enum class Dialect { kV2, kV3 };

Json KindOf(const kube::Resource& resource) {
  return {{"group", resource.group}, {"version", resource.version}, {"kind", resource.kind}};
}

/// `dev.agones.allocation.v1.GameServerAllocation`.
std::string SchemaName(const kube::Resource& resource) {
  Strings parts = Split(resource.group.empty() ? "core" : resource.group, '.');
  std::ranges::reverse(parts);
  return fmt::format("{}.{}.{}", Join(parts, "."), resource.version, resource.kind);
}

/// Version 2 lacks some keywords, and its clients take listed properties for the only ones.
void Lower(Json& schema) {
  // One such keyword makes kube-apiserver refuse /openapi/v2 for the whole cluster.
  for (const char* keyword : {"nullable", "anyOf", "oneOf", "not"}) schema.erase(keyword);
  if (schema.contains("x-kubernetes-preserve-unknown-fields")) schema.erase("properties");
  for (const char* key : {"items", "additionalProperties"}) {
    if (At(schema, {key}).is_object()) Lower(schema[key]);
  }
  if (!schema.contains("properties")) return;
  for (Json& property : schema["properties"]) Lower(property);
}

Json Parameter(Dialect dialect, const char* name, const char* in) {
  Json parameter = {{"name", name}, {"in", in}, {"required", std::string_view(in) == "path"}};
  (dialect == Dialect::kV2 ? parameter : parameter["schema"])["type"] = "string";
  return parameter;
}

// kubectl reads here whether the server validates fields, and which patches it takes.
void DescribeBody(Dialect dialect, const std::string& verb, const Json& schema, Json& operation) {
  const bool patches = verb == "patch";
  const Strings types = patches
                            ? Strings{"application/merge-patch+json", "application/json-patch+json"}
                            : Strings{"application/json"};
  const Json body = patches ? Json{{"type", "object"}} : schema;
  operation["parameters"].push_back(Parameter(dialect, "fieldValidation", "query"));
  if (dialect == Dialect::kV2) {
    operation["consumes"] = types;
    operation["parameters"].push_back({{"name", "body"}, {"in", "body"}, {"schema", body}});
    return;
  }
  for (const std::string& type : types) operation["requestBody"]["content"][type]["schema"] = body;
}

Json Operation(Dialect dialect, const kube::Resource& resource, const std::string& verb,
               const std::string& method) {
  const Json schema = {
      {"$ref", (dialect == Dialect::kV2 ? "#/definitions/" : "#/components/schemas/") +
                   SchemaName(resource)}};
  Json operation = {{"operationId", fmt::format("{}.{}", verb, SchemaName(resource))},
                    {"x-kubernetes-action", verb == "list" ? verb : method},
                    {"x-kubernetes-group-version-kind", KindOf(resource)}};
  Json& reply = operation["responses"][verb == "create" ? "201" : "200"] = {{"description", "OK"}};
  if (verb != "list" && verb != "delete")
    (dialect == Dialect::kV2 ? reply : reply["content"]["application/json"])["schema"] = schema;
  if (method == "get") return operation;
  operation["parameters"].push_back(Parameter(dialect, "dryRun", "query"));
  if (verb != "delete") DescribeBody(dialect, verb, schema, operation);
  return operation;
}

void Describe(Dialect dialect, const Endpoint& endpoint, Json& document) {
  const kube::Resource& resource = endpoint.resource;
  Json& schemas =
      dialect == Dialect::kV2 ? document["definitions"] : document["components"]["schemas"];
  Json& schema = schemas[SchemaName(resource)] = endpoint.schema;
  schema["x-kubernetes-group-version-kind"] = Json::array({KindOf(resource)});
  if (dialect == Dialect::kV2) Lower(schema);

  const StringMap methods{{"create", "post"}, {"delete", "delete"}, {"get", "get"},
                          {"list", "get"},    {"patch", "patch"},   {"update", "put"}};
  for (const auto& [verb, method] : methods) {
    if (!endpoint.Takes(verb)) continue;
    const bool named = verb != "create" && verb != "list";
    Json& path = document["paths"][fmt::format("{}{}/{}{}", resource.GroupPath(),
                                               resource.namespaced ? "/namespaces/{namespace}" : "",
                                               resource.plural, named ? "/{name}" : "")];
    path["parameters"] = Json::array();
    if (resource.namespaced) path["parameters"].push_back(Parameter(dialect, "namespace", "path"));
    if (named) path["parameters"].push_back(Parameter(dialect, "name", "path"));
    path[method] = Operation(dialect, resource, verb, method);
  }
}

}  // namespace

Documents OpenApiDocuments(const Groups& groups) {
  const Json info = {{"title", "Scrim"}, {"version", Version()}};
  Documents documents;
  Json& v2 = documents["/openapi/v2"] = {{"swagger", "2.0"}, {"info", info}};
  for (const auto& [api_version, endpoints] : groups) {
    const std::string group = endpoints.front().resource.GroupPath();
    const std::string path = "/openapi/v3" + group;
    Json& v3 = documents[path] = {{"openapi", "3.0.0"}, {"info", info}};
    for (const Endpoint& endpoint : endpoints) {
      if (!endpoint.subresource.empty()) continue;
      Describe(Dialect::kV2, endpoint, v2);
      Describe(Dialect::kV3, endpoint, v3);
    }
    documents["/openapi/v3"]["paths"][group.substr(1)]["serverRelativeURL"] =
        fmt::format("{}?hash={}", path, Hex(Hash(Dump(v3))));
  }
  return documents;
}

}  // namespace scrim::apiserver
