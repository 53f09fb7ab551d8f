#include "apiserver/discovery_handler.h"

#include "apiserver/openapi.h"
#include "apiserver/request_info.h"
#include "base/hash.h"

namespace scrim::apiserver {

Future<http::Response> DiscoveryHandler::Serve(const http::Request& request) {
  // Skip generating the documents, which would take most of a short simulation's time.
  if (request.path.find("/namespaces/") != std::string::npos) return next_.Serve(request);
  if (documents_.empty()) {
    documents_ = DiscoveryDocuments(groups_);
    documents_.merge(OpenApiDocuments(groups_));
  }
  const auto found =
      documents_.find(request.path.substr(0, request.path.find_last_not_of('/') + 1));
  if (found == documents_.end()) return next_.Serve(request);

  http::Response response = DocumentResponse(request, found->second);
  if (response.status == 200) {
    const std::string tag = Quote(Hex(Hash(response.body)));
    response.headers.push_back("ETag: " + tag);
    if (ValueOf(request.headers, "if-none-match") == tag) {
      response.status = 304;
      response.body.clear();
    }
  }
  return response;
}

http::Response DiscoveryHandler::DocumentResponse(const http::Request& request,
                                                  const Json& document) const {
  if (request.method != "GET" && request.method != "HEAD")
    return StatusResponse({405, "MethodNotAllowed", "this can only be read"});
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
  return StatusResponse({406, "NotAcceptable", "this comes only as application/json"});
}

}  // namespace scrim::apiserver
