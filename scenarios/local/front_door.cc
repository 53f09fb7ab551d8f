#include "scenarios/local/front_door.h"

#include <openssl/crypto.h>

#include "apiserver/catalog.h"
#include "apiserver/group_handler.h"
#include "base/flags.h"
#include "fakes/kube/kinds.h"
#include "model/definitions.h"

namespace scrim::scenarios {
namespace {

/// Each has one. With the watches of other clients, this leaves connections for requests.
constexpr int kMaxSidecarWatches = 640;

Json ColumnsOf(const fakes::Kind& kind) {
  if (kind.custom) return model::DefinedVersion(kind.resource)["additionalPrinterColumns"];
  const Json by_kind = model::BuiltInYaml(R"(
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
                  std::vector<apiserver::Endpoint>& group) {
  const Json any = {{"type", "object"}, {"x-kubernetes-preserve-unknown-fields", true}};
  group.push_back(
      apiserver::WithCommonFields({kind.resource,
                                   {"create", "delete", "get", "list", "patch", "update", "watch"},
                                   kind.short_names,
                                   kind.schema.is_null() ? any : kind.schema,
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
  return std::ranges::all_of(patch.get_ref<const Json::object_t&>(), [](const auto& field) {
    return !field.first.starts_with('$') && IsPlainMerge(field.second);
  });
}

}  // namespace

FrontDoor::FrontDoor(Runtime& runtime, kube::Api& api, apiserver::Groups aggregated,
                     const std::string& token)
    : groups_(std::move(aggregated)), authorization_("Bearer " + token) {
  for (const fakes::Kind& kind : fakes::Kinds::Standard()) {
    if (!kind.aggregated) AddEndpoints(kind, api, groups_[kind.resource.ApiVersion()]);
  }
  chain_ = MakeChain(runtime, apiserver::GroupHandler::kMaxWatches);
  sidecar_chain_ = MakeChain(runtime, kMaxSidecarWatches);
}

FrontDoor::Chain FrontDoor::MakeChain(Runtime& runtime, int max_watches) const {
  Chain chain;
  chain.push_back(std::make_unique<apiserver::NotFoundHandler>());
  for (const auto& [api_version, endpoints] : groups_)
    chain.push_back(
        std::make_unique<apiserver::GroupHandler>(runtime, endpoints, *chain.back(), max_watches));
  chain.push_back(std::make_unique<apiserver::Catalog>(groups_, *chain.back()));
  return chain;
}

Handle FrontDoor::ServeTrusted(const http::Request& request, Respond respond) {
  const bool of_sidecar = ValueOf(request.headers, "user-agent").starts_with("scrim-sidecar/");
  return (of_sidecar ? sidecar_chain_ : chain_).back()->Serve(request, std::move(respond));
}

Handle FrontDoor::Serve(const http::Request& request, Respond respond) {
  if (!HasToken(request)) {
    respond(
        apiserver::Refusal({401, "Unauthorized", "this needs the token in scrim up's kubeconfig"}));
  } else if (request.path == "/version") {
    const std::string version = fmt::format("v1.34.0+scrim.{}", Version());
    respond(
        apiserver::JsonResponse(200, {{"major", "1"}, {"minor", "34"}, {"gitVersion", version}}));
  } else if (request.path == "/openapi/v2" &&
             ValueOf(request.headers, "accept").find("protobuf") != std::string::npos) {
    // No bytes are a document with no schemas, so kubectl leaves the validation to us.
    respond({200, "", "application/octet-stream"});
  } else if (request.path == "/apis") {
    // The older form of discovery is the one that knows subresources.
    return ServeTrusted({request.method, request.path}, std::move(respond));
  } else if (ValueOf(request.headers, "content-type") == "application/strategic-merge-patch+json" &&
             ParseJson(request.body).map(IsPlainMerge).value_or(false)) {
    http::Request merge = request;
    merge.headers["content-type"] = "application/merge-patch+json";
    return ServeTrusted(merge, std::move(respond));
  } else {
    return ServeTrusted(request, std::move(respond));
  }
  return {};
}

bool FrontDoor::HasToken(const http::Request& request) const {
  const std::string given = ValueOf(request.headers, "authorization");
  return given.size() == authorization_.size() &&
         CRYPTO_memcmp(given.data(), authorization_.data(), given.size()) == 0;
}

}  // namespace scrim::scenarios
