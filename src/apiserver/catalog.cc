#include "apiserver/catalog.h"

#include "apiserver/openapi.h"
#include "apiserver/route.h"
#include "base/hash.h"

namespace scrim::apiserver {

Handle Catalog::Serve(const http::Request& request, Respond respond) {
  // A short simulation would spend most of its time on documents that it never asks for.
  if (request.path.find("/namespaces/") != std::string::npos)
    return next_.Serve(request, std::move(respond));
  if (documents_.empty()) {
    documents_ = DiscoveryDocuments(groups_);
    documents_.merge(OpenApiDocuments(groups_));
  }
  const auto found =
      documents_.find(request.path.substr(0, request.path.find_last_not_of('/') + 1));
  if (found == documents_.end()) return next_.Serve(request, std::move(respond));

  http::Response response = Answer(request, found->second);
  if (response.status == 200) {
    const std::string tag = Quote(Hex(Hash(response.body)));
    response.headers.push_back("ETag: " + tag);
    if (ValueOf(request.headers, "if-none-match") == tag) {
      response.status = 304;
      response.body.clear();
    }
  }
  respond(std::move(response));
  return {};
}

http::Response Catalog::Answer(const http::Request& request, const Json& document) const {
  if (request.method != "GET" && request.method != "HEAD")
    return Refusal({405, "MethodNotAllowed", "this can only be read"});
  for (const MediaType& media : MediaTypesOf(request, "accept")) {
    if (media.type != "application/json") continue;
    const std::string as = ValueOf(media.parameters, "as");
    if (as.empty()) return JsonResponse(200, document);
    if (as == "APIGroupDiscoveryList" && ValueOf(media.parameters, "v") == "v2" &&
        StringAt(document, {"kind"}) == "APIGroupList") {
      return {200, Dump(AggregatedDiscovery(groups_)),
              "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"};
    }
  }
  return Refusal({406, "NotAcceptable", "this comes only as application/json"});
}

}  // namespace scrim::apiserver
