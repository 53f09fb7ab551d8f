#include "apiserver/route.h"

#include "base/url.h"
#include "kube/names.h"

namespace scrim::apiserver {
namespace {

std::string VerbOf(const std::string& method, const Route& route) {
  const bool named = !route.key.name.empty();
  if (method == "GET" || method == "HEAD") {
    if (route.Asks("watch")) return "watch";
    return named ? "get" : "list";
  }
  if (method == "POST") return "create";
  if (method == "PUT") return "update";
  return method == "DELETE" && !named ? "deletecollection" : Lowercase(method);
}

}  // namespace

bool Route::Asks(std::string_view name) const {
  const auto found = query.find(name);
  return found != query.end() && found->second != "0" && Lowercase(found->second) != "false";
}

Outcome<Route> RouteOf(const http::Request& request) {
  std::optional<StringMap> query = ParseQuery(request.query);
  const std::optional<std::string> path = PercentDecode(request.path);
  if (!query || !path) return BadRequest("the URL has a broken escape");
  Route route{.query = std::move(*query)};
  Strings parts = Split(*path, '/');
  std::erase(parts, "");
  if (!parts.empty() && parts[0] == "api") {
    parts.insert(parts.begin() + 1, "");  // The core group's name.
    parts[0] = "apis";
  }
  if (parts.size() < 4 || parts[0] != "apis") return route;

  route.resource = {parts[1], parts[2]};
  auto rest = parts.begin() + 3;
  if (*rest == "namespaces" && parts.size() >= 6) {
    route.key.ns = rest[1];
    if (!kube::IsDnsLabel(route.key.ns))
      return BadRequest(Quote(route.key.ns) + " is not a namespace's name");
    rest += 2;
  }
  route.resource.plural = *rest++;
  if (rest != parts.end()) {
    route.key.name = *rest++;
    if (!kube::IsDnsSubdomain(route.key.name))
      return BadRequest(Quote(route.key.name) + " is not an object's name");
  }
  route.subresource = Join({rest, parts.end()}, "/");
  route.verb = VerbOf(request.method, route);
  return route;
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
