#include "apiserver/request_info.h"

#include "base/url.h"
#include "kube/names.h"

namespace scrim::apiserver {
namespace {

std::string VerbOf(const std::string& method, const RequestInfo& info) {
  const bool named = !info.key.name.empty();
  if (method == "GET" || method == "HEAD") {
    if (info.HasQueryFlag("watch")) return "watch";
    return named ? "get" : "list";
  }
  if (method == "POST") return "create";
  if (method == "PUT") return "update";
  return method == "DELETE" && !named ? "deletecollection" : Lowercase(method);
}

}  // namespace

bool RequestInfo::HasQueryFlag(std::string_view name) const {
  const auto found = query.find(name);
  return found != query.end() && found->second != "0" && Lowercase(found->second) != "false";
}

ApiResult<RequestInfo> ParseRequestInfo(const http::Request& request) {
  std::optional<StringMap> query = ParseQuery(request.query);
  const std::optional<std::string> path = PercentDecode(request.path);
  if (!query || !path) return BadRequest("the URL has a broken escape");
  RequestInfo info{.query = std::move(*query)};
  Strings parts = Split(*path, '/');
  std::erase(parts, "");
  if (!parts.empty() && parts[0] == "api") {
    parts.insert(parts.begin() + 1, "");  // The core group's name.
    parts[0] = "apis";
  }
  if (parts.size() < 4 || parts[0] != "apis") return info;

  info.resource = {parts[1], parts[2]};
  auto rest = parts.begin() + 3;
  if (*rest == "namespaces" && parts.size() >= 6) {
    info.key.ns = rest[1];
    if (!kube::IsDnsLabel(info.key.ns))
      return BadRequest(Quote(info.key.ns) + " is not a namespace's name");
    rest += 2;
  }
  info.resource.plural = *rest;
  ++rest;
  if (rest != parts.end()) {
    info.key.name = *rest;
    ++rest;
    if (!kube::IsDnsSubdomain(info.key.name))
      return BadRequest(Quote(info.key.name) + " is not an object's name");
  }
  info.subresource = Join({rest, parts.end()}, "/");
  info.verb = VerbOf(request.method, info);
  return info;
}

std::vector<MediaType> MediaTypesOf(const http::Request& request, std::string_view header) {
  std::string text = ValueOf(request.headers, header);
  std::ranges::replace(text, '\n', ',');
  std::vector<MediaType> types;
  for (const std::string& entry : Split(text, ',')) {
    const Strings parts = Split(entry, ';');
    MediaType& media = types.emplace_back(MediaType{Lowercase(Trim(parts[0]))});
    if (media.type.empty() || media.type == "*/*" || media.type == "application/*")
      media.type = "application/json";
    for (std::size_t i = 1; i < parts.size(); ++i) {
      const Strings pair = Split(parts[i], '=');
      media.parameters[Lowercase(Trim(pair.front()))] = Trim(pair.back());
    }
  }
  return types;
}

}  // namespace scrim::apiserver
