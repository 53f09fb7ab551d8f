#include "io/kube/wire_format.h"

#include "kube/http_form.h"

namespace scrim::io {
namespace {

using kube::Status;

HttpRequest ToHttpRequest(http::Request request) {
  return {std::move(request.method),
          request.query.empty() ? request.path : request.path + "?" + request.query,
          ValueOf(request.headers, "content-type"), std::move(request.body)};
}

}  // namespace

HttpRequest ToHttp(const kube::Request& request) {
  HttpRequest http = ToHttpRequest(kube::HttpFormOf(request));
  http.repeatable = !kube::IsWrite(request.verb) || request.dry_run ||
                    request.resource.group == "authorization.k8s.io";
  return http;
}

HttpRequest ToHttp(const kube::WatchRequest& request, Duration timeout) {
  return ToHttpRequest(kube::HttpFormOf(request, timeout));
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
  Status status = kube::ReadStatus(body, reply->status);
  if (status.message.empty())
    status.message = fmt::format("HTTP {}: {}", status.code, Quote(Trim(reply->body)));
  if (status.code == 401) {
    status.message = fmt::format(
        "the API server does not accept the credentials of {} (401); renew its token or "
        "certificate",
        origin);
  } else if (status.IsAuthorizationFailure()) {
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
        kube::ReadStatus(At(event, {"object"}), code.is_integer() ? code.number<int>() : 500));
  }
  static const Strings kTypes{"ADDED", "MODIFIED", "DELETED", "BOOKMARK"};
  const auto known = std::ranges::find(kTypes, type);
  if (known == kTypes.end() || !At(event, {"object"}).is_object())
    return tl::unexpected(Status{.message = "a line of the watch is not an event"});
  return kube::WatchEvent{static_cast<kube::EventType>(known - kTypes.begin()),
                          std::move(event["object"])};
}

}  // namespace scrim::io
