#include "kube/http_form.h"

#include "base/url.h"

namespace scrim::kube {
namespace {

std::string CollectionPath(const Resource& resource, const std::string& ns) {
  const std::string scope =
      resource.namespaced && !ns.empty() ? "/namespaces/" + PercentEncode(ns) : "";
  return fmt::format("/{}/{}{}/{}", resource.group.empty() ? "api" : "apis", resource.ApiVersion(),
                     scope, resource.plural);
}

std::string Query(StringMap parameters, const Selectors& selectors) {
  parameters.insert({{"labelSelector", selectors.labels}, {"fieldSelector", selectors.fields}});
  Strings parts;
  for (const auto& [name, value] : parameters) {
    if (!value.empty()) parts.push_back(fmt::format("{}={}", name, PercentEncode(value)));
  }
  return Join(parts, "&");
}

}  // namespace

http::Request HttpFormOf(const Request& request) {
  http::Request http{.method = "GET", .path = CollectionPath(request.resource, request.key.ns)};
  if (request.verb == Verb::kList) {
    http.query = Query({{"limit", request.limit > 0 ? std::to_string(request.limit) : ""},
                        {"continue", request.continue_token}},
                       request.selectors);
    return http;
  }
  // An empty name stays in the path as `%00`, or a delete would take the whole collection.
  if (request.verb != Verb::kCreate || !request.subresource.empty())
    http.path += "/" + (request.key.name.empty() ? "%00" : PercentEncode(request.key.name));
  if (!request.subresource.empty()) http.path += "/" + request.subresource;
  const auto send = [&](const char* method, const char* type) {
    http.method = method;
    http.headers["content-type"] = type;
    if (!request.body.is_null()) http.body = Dump(request.body);
  };
  if (request.verb == Verb::kCreate) send("POST", "application/json");
  if (request.verb == Verb::kUpdate) send("PUT", "application/json");
  if (request.verb == Verb::kDelete) send("DELETE", "application/json");
  if (request.verb == Verb::kMergePatch) send("PATCH", "application/merge-patch+json");
  if (request.verb == Verb::kJsonPatch) send("PATCH", "application/json-patch+json");
  if (request.verb == Verb::kStrategicPatch)
    send("PATCH", "application/strategic-merge-patch+json");
  if (!request.dry_run && !request.strict) return http;
  http.query = Query({{"dryRun", request.dry_run ? "All" : ""},
                      {"fieldValidation", request.strict ? "Strict" : ""}},
                     {});
  // Where a deletion has a body, its query is not read.
  if (request.verb == Verb::kDelete && request.dry_run) {
    Json options = request.body;
    options["dryRun"] = Json::array({"All"});
    http.body = Dump(options);
  }
  return http;
}

http::Request HttpFormOf(const WatchRequest& request, Duration timeout) {
  return {.method = "GET",
          .path = CollectionPath(request.resource, request.ns),
          .query = Query({{"watch", "true"},
                          {"allowWatchBookmarks", "true"},
                          {"resourceVersion", request.resource_version},
                          {"timeoutSeconds", std::to_string(timeout / 1s)}},
                         request.selectors)};
}

Status ReadStatus(const Json& body, int code) {
  return {code, StringAt(body, {"reason"}), StringAt(body, {"message"}), At(body, {"details"})};
}

}  // namespace scrim::kube
