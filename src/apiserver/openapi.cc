#include "apiserver/openapi.h"

#include "base/flags.h"
#include "base/hash.h"

namespace scrim::apiserver {
namespace {

enum class OpenApiVersion { kV2, kV3 };

Json KindOf(const kube::Resource& resource) {
  return {{"group", resource.group}, {"version", resource.version}, {"kind", resource.kind}};
}

/// `dev.agones.allocation.v1.GameServerAllocation`.
std::string SchemaName(const kube::Resource& resource) {
  Strings parts = Split(resource.group.empty() ? "core" : resource.group, '.');
  std::ranges::reverse(parts);
  return fmt::format("{}.{}.{}", Join(parts, "."), resource.version, resource.kind);
}

/// OpenAPI v2 lacks some keywords, and its clients reject properties that a schema does not list.
void DowngradeToV2(Json& schema) {
  // One such keyword makes kube-apiserver refuse /openapi/v2 for the whole cluster.
  for (const char* keyword : {"nullable", "anyOf", "oneOf", "not"}) schema.erase(keyword);
  if (schema.contains("x-kubernetes-preserve-unknown-fields")) schema.erase("properties");
  for (const char* key : {"items", "additionalProperties"}) {
    if (At(schema, {key}).is_object()) DowngradeToV2(schema[key]);
  }
  if (!At(schema, {"properties"}).is_object()) return;
  for (auto& [name, property] : schema["properties"].mutable_map()) DowngradeToV2(property);
}

Json Parameter(OpenApiVersion version, const char* name, const char* in) {
  Json parameter = {{"name", name}, {"in", in}, {"required", std::string_view(in) == "path"}};
  Json& schema = version == OpenApiVersion::kV2 ? parameter : parameter["schema"];
  schema["type"] = "string";
  return parameter;
}

// kubectl reads here whether the server validates fields, and which patches it takes.
void DescribeBody(OpenApiVersion version, const std::string& verb, const Json& schema,
                  Json& operation) {
  const bool patches = verb == "patch";
  const Strings types = patches
                            ? Strings{"application/merge-patch+json", "application/json-patch+json"}
                            : Strings{"application/json"};
  const Json body = patches ? Json{{"type", "object"}} : schema;
  operation["parameters"].push_back(Parameter(version, "fieldValidation", "query"));
  if (version == OpenApiVersion::kV2) {
    operation["consumes"] = types;
    operation["parameters"].push_back({{"name", "body"}, {"in", "body"}, {"schema", body}});
    return;
  }
  for (const std::string& type : types) operation["requestBody"]["content"][type]["schema"] = body;
}

Json Operation(OpenApiVersion version, const kube::Resource& resource, const std::string& verb,
               const std::string& method) {
  const Json schema = {
      {"$ref", (version == OpenApiVersion::kV2 ? "#/definitions/" : "#/components/schemas/") +
                   SchemaName(resource)}};
  Json operation = {{"operationId", fmt::format("{}.{}", verb, SchemaName(resource))},
                    {"x-kubernetes-action", verb == "list" ? verb : method},
                    {"x-kubernetes-group-version-kind", KindOf(resource)}};
  Json& reply = operation["responses"][verb == "create" ? "201" : "200"];
  reply = {{"description", "OK"}};
  if (verb != "list" && verb != "delete") {
    Json& content = version == OpenApiVersion::kV2 ? reply : reply["content"]["application/json"];
    content["schema"] = schema;
  }
  if (method == "get") return operation;
  operation["parameters"].push_back(Parameter(version, "dryRun", "query"));
  if (verb != "delete") DescribeBody(version, verb, schema, operation);
  return operation;
}

void Describe(OpenApiVersion version, const ServedResource& served, Json& document) {
  const kube::Resource& resource = served.resource;
  Json& schemas =
      version == OpenApiVersion::kV2 ? document["definitions"] : document["components"]["schemas"];
  Json& schema = schemas[SchemaName(resource)];
  schema = served.schema;
  schema["x-kubernetes-group-version-kind"] = Json::array({KindOf(resource)});
  if (version == OpenApiVersion::kV2) DowngradeToV2(schema);

  const StringMap methods{{"create", "post"}, {"delete", "delete"}, {"get", "get"},
                          {"list", "get"},    {"patch", "patch"},   {"update", "put"}};
  for (const auto& [verb, method] : methods) {
    if (!served.SupportsVerb(verb)) continue;
    const bool named = verb != "create" && verb != "list";
    Json& path = document["paths"][fmt::format("{}{}/{}{}", resource.GroupPath(),
                                               resource.namespaced ? "/namespaces/{namespace}" : "",
                                               resource.plural, named ? "/{name}" : "")];
    path["parameters"] = Json::array();
    if (resource.namespaced) path["parameters"].push_back(Parameter(version, "namespace", "path"));
    if (named) path["parameters"].push_back(Parameter(version, "name", "path"));
    path[method] = Operation(version, resource, verb, method);
  }
}

}  // namespace

DocumentsByPath OpenApiDocuments(const ResourcesByGroupVersion& groups) {
  const Json info = {{"title", "Scrim"}, {"version", Version()}};
  DocumentsByPath documents;
  Json& v2 = documents["/openapi/v2"];
  v2 = {{"swagger", "2.0"}, {"info", info}};
  for (const auto& [api_version, resources] : groups) {
    const std::string group = resources.front().resource.GroupPath();
    const std::string path = "/openapi/v3" + group;
    Json& v3 = documents[path];
    v3 = {{"openapi", "3.0.0"}, {"info", info}};
    for (const ServedResource& served : resources) {
      if (!served.subresource.empty()) continue;
      Describe(OpenApiVersion::kV2, served, v2);
      Describe(OpenApiVersion::kV3, served, v3);
    }
    documents["/openapi/v3"]["paths"][group.substr(1)]["serverRelativeURL"] =
        fmt::format("{}?hash={}", path, Hex(Hash(Dump(v3))));
  }
  return documents;
}

}  // namespace scrim::apiserver
