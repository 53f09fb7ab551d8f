#include "scenarios/local/local_api_handler.h"

#include <openssl/crypto.h>

#include "apiserver/discovery_handler.h"
#include "apiserver/group_handler.h"
#include "base/flags.h"
#include "fakes/kube/kinds.h"
#include "model/crds.h"

namespace scrim::scenarios {
namespace {

/// Each sidecar has one watch. With those of other clients, this leaves connections for requests.
constexpr int kMaxSidecarWatches = 640;

Json ColumnsOf(const fakes::Kind& kind) {
  if (kind.custom) return model::CrdVersionOf(kind.resource)["additionalPrinterColumns"];
  const Json by_kind = model::ParseBuiltInYaml(R"(
    Pod: [{name: Status, type: string, jsonPath: .status.phase}]
    Event:
      - {name: Reason, type: string, jsonPath: .reason}
      - {name: Message, type: string, jsonPath: .message}
  )");
  Json columns = At(by_kind, {kind.resource.kind});
  columns.push_back(
      {{"name", "Age"}, {"type", "date"}, {"jsonPath", ".metadata.creationTimestamp"}});
  return columns;
}

void AddEndpoints(const fakes::Kind& kind, kube::Api& api,
                  std::vector<apiserver::ServedResource>& group) {
  const Json any = {{"type", "object"}, {"x-kubernetes-preserve-unknown-fields", true}};
  group.push_back(
      apiserver::WithCommonFields({kind.resource,
                                   {"create", "delete", "get", "list", "patch", "update", "watch"},
                                   kind.short_names,
                                   kind.custom ? kind.schema : any,
                                   ColumnsOf(kind),
                                   &api}));
  for (const auto& [name, served] :
       {std::pair("status", kind.status_subresource), std::pair("scale", kind.scalable)}) {
    if (served)
      group.push_back({.resource = kind.resource,
                       .verbs = {"get", "patch", "update"},
                       .schema = any,
                       .storage = &api,
                       .subresource = name});
  }
}

/// A strategic patch differs from a merge patch only in its lists and directives.
bool IsPlainMerge(const Json& patch) {
  if (!patch.is_object()) return !patch.is_array();
  return std::ranges::all_of(patch.members(), [](const auto& field) {
    return !field.first.starts_with('$') && IsPlainMerge(field.second);
  });
}

}  // namespace

LocalApiHandler::LocalApiHandler(Runtime& runtime, kube::Api& api,
                                 apiserver::ResourcesByGroupVersion aggregated,
                                 const std::string& token)
    : groups_(std::move(aggregated)), authorization_("Bearer " + token) {
  for (const fakes::Kind& kind : fakes::Kinds::Standard()) {
    if (!kind.aggregated) AddEndpoints(kind, api, groups_[kind.resource.ApiVersion()]);
  }
  chain_ = MakeHandlerChain(runtime, apiserver::GroupHandler::kMaxWatches);
  sidecar_chain_ = MakeHandlerChain(runtime, kMaxSidecarWatches);
}

LocalApiHandler::HandlerChain LocalApiHandler::MakeHandlerChain(Runtime& runtime,
                                                                int max_watches) const {
  HandlerChain chain;
  chain.push_back(std::make_unique<apiserver::NotFoundHandler>());
  for (const auto& [api_version, endpoints] : groups_)
    chain.push_back(
        std::make_unique<apiserver::GroupHandler>(runtime, endpoints, *chain.back(), max_watches));
  chain.push_back(std::make_unique<apiserver::DiscoveryHandler>(groups_, *chain.back()));
  return chain;
}

Future<http::Response> LocalApiHandler::ServeTrusted(const http::Request& request) {
  const bool from_sidecar = ValueOf(request.headers, "user-agent").starts_with("scrim-sidecar/");
  return (from_sidecar ? sidecar_chain_ : chain_).back()->Serve(request);
}

Future<http::Response> LocalApiHandler::Serve(const http::Request& request) {
  if (!HasToken(request))
    return apiserver::StatusResponse(
        {401, "Unauthorized", "this needs the token in scrim up's kubeconfig"});
  if (request.path == "/version") {
    const std::string version = fmt::format("v1.34.0+scrim.{}", Version());
    return apiserver::JsonResponse(200, {{"major", "1"}, {"minor", "34"}, {"gitVersion", version}});
  }
  // An empty body is a valid document with no schemas, so kubectl leaves validation to the server.
  if (request.path == "/openapi/v2" &&
      ValueOf(request.headers, "accept").find("protobuf") != std::string::npos)
    return http::Response{200, "", "application/octet-stream"};
  // Drop the headers to get the older form of discovery, which lists subresources.
  if (request.path == "/apis") return ServeTrusted({request.method, request.path});
  if (ValueOf(request.headers, "content-type") == "application/strategic-merge-patch+json" &&
      ParseJson(request.body).map(IsPlainMerge).value_or(false)) {
    http::Request merge = request;
    merge.headers["content-type"] = "application/merge-patch+json";
    return ServeTrusted(merge);
  }
  return ServeTrusted(request);
}

bool LocalApiHandler::HasToken(const http::Request& request) const {
  const std::string given = ValueOf(request.headers, "authorization");
  return given.size() == authorization_.size() &&
         CRYPTO_memcmp(given.data(), authorization_.data(), given.size()) == 0;
}

}  // namespace scrim::scenarios
