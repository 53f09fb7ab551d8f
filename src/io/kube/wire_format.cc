#include "io/kube/wire_format.h"

#include "base/url.h"

namespace scrim::io {
namespace {

using kube::Status;
using kube::Verb;

std::string CollectionPath(const kube::Resource& resource, const std::string& ns) {
  const std::string scope =
      resource.namespaced && !ns.empty() ? "/namespaces/" + PercentEncode(ns) : "";
  return fmt::format("/{}/{}{}/{}", resource.group.empty() ? "api" : "apis", resource.ApiVersion(),
                     scope, resource.plural);
}

std::string Query(StringMap parameters, const kube::Selectors& selectors) {
  parameters.insert({{"labelSelector", selectors.labels}, {"fieldSelector", selectors.fields}});
  std::string query;
  for (const auto& [name, value] : parameters) {
    if (!value.empty())
      query += fmt::format("{}{}={}", query.empty() ? '?' : '&', name, PercentEncode(value));
  }
  return query;
}

Status ReadStatus(const Json& body, int code) {
  return {code, StringAt(body, {"reason"}), StringAt(body, {"message"})};
}

}  // namespace

HttpRequest ToHttp(const kube::Request& request) {
  HttpRequest http{.target = CollectionPath(request.resource, request.key.ns)};
  if (request.verb == Verb::kList) {
    http.target += Query({{"limit", request.limit > 0 ? std::to_string(request.limit) : ""},
                          {"continue", request.continue_token}},
                         request.selectors);
    return http;
  }
  // An empty name stays in the path as `%00`, or a delete would take the whole collection.
  if (request.verb != Verb::kCreate || !request.subresource.empty()) {
    http.target += "/" + (request.key.name.empty() ? "%00" : PercentEncode(request.key.name));
  }
  if (!request.subresource.empty()) http.target += "/" + request.subresource;
  const auto send = [&](const char* method, const char* type) {
    http.method = method;
    http.content_type = type;
    if (!request.body.is_null()) http.body = Dump(request.body);
  };
  if (request.verb == Verb::kCreate) send("POST", "application/json");
  if (request.verb == Verb::kUpdate) send("PUT", "application/json");
  if (request.verb == Verb::kDelete) send("DELETE", "application/json");
  if (request.verb == Verb::kMergePatch) send("PATCH", "application/merge-patch+json");
  if (request.verb == Verb::kJsonPatch) send("PATCH", "application/json-patch+json");
  return http;
}

HttpRequest ToHttp(const kube::WatchRequest& request, Duration timeout) {
  const StringMap parameters{{"watch", "true"},
                             {"allowWatchBookmarks", "true"},
                             {"resourceVersion", request.resource_version},
                             {"timeoutSeconds", std::to_string(timeout / 1s)}};
  return {.target =
              CollectionPath(request.resource, request.ns) + Query(parameters, request.selectors)};
}

kube::Reply FromHttp(const Result<HttpReply>& reply, const kube::Resource& resource,
                     const std::string& origin) {
  if (!reply) return tl::unexpected(Status{.message = reply.error().message});
  Json body = ParseJson(reply->body).value_or(Json());
  if (reply->status / 100 == 2) {
    if (body.is_object()) return body;
    return tl::unexpected(
        Status{.message = "the reply is not a JSON object; is this an API server?"});
  }
  Status status = ReadStatus(body, reply->status);
  if (status.message.empty())
    status.message = fmt::format("HTTP {}: {}", status.code, Quote(Trim(reply->body)));
  if (status.code == 401) {
    status.message = fmt::format(
        "the API server does not accept the credentials of {} (401); renew its token or "
        "certificate",
        origin);
  } else if (status.code == 403 && status.message.find(" cannot ") != std::string::npos) {
    status.message += "; grant that verb with a Role or ClusterRole and its binding";
  } else if (status.code == Status::kNotFound && StringAt(body, {"details", "name"}).empty()) {
    status.message = fmt::format(
        "the API server does not serve {} in {}; {}", resource.plural, resource.ApiVersion(),
        resource.group.empty() ? "check the server's URL"
                               : "install the CustomResourceDefinition " + resource.Name());
  }
  return tl::unexpected(std::move(status));
}

tl::expected<kube::WatchEvent, Status> ParseWatchLine(std::string_view line) {
  Json event = ParseJson(line).value_or(Json());
  const std::string& type = StringAt(event, {"type"});
  if (type == "ERROR") {
    const Json& code = At(event, {"object", "code"});
    return tl::unexpected(
        ReadStatus(At(event, {"object"}), code.is_number_integer() ? code.get<int>() : 500));
  }
  static const Strings kTypes{"ADDED", "MODIFIED", "DELETED", "BOOKMARK"};
  const auto known = std::ranges::find(kTypes, type);
  if (known == kTypes.end() || !At(event, {"object"}).is_object())
    return tl::unexpected(Status{.message = "a line of the watch is not an event"});
  return kube::WatchEvent{static_cast<kube::EventType>(known - kTypes.begin()),
                          std::make_shared<const Json>(std::move(event["object"]))};
}

}  // namespace scrim::io
