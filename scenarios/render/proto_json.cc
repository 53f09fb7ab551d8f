#include "fakes/xds/proto_json.h"

#include "gateway/input_snapshot.h"
#include "scenarios/render/rendering.h"

namespace scrim::scenarios {
namespace {

xds::PerType<std::map<std::string, Json>> Translate(const GatewayRendering& rendering) {
  xds::PerType<std::map<std::string, Json>> resources;
  for (const auto& [id, resource] : gateway::TranslateAll(rendering.plans, rendering.settings)) {
    if (!resource->only_by_name)
      resources[id.type][id.name] = fakes::ResourceToJsonWithKeys(id.type, resource->bytes);
  }
  return resources;
}

Json ListOf(std::map<std::string, Json>&& resources) {
  Json list = Json::array();
  for (auto& entry : resources) list.push_back(std::move(entry.second));
  return list;
}

}  // namespace

std::string FormatAsJson(const GatewayRendering& rendering) {
  auto resources = Translate(rendering);
  Json all;
  for (const xds::ResourceType type : xds::kResourceTypes)
    all[xds::NameOf(type)] = ListOf(std::move(resources[type]));
  return Dump(all, 2) + "\n";
}

std::string FormatAsBootstrap(const GatewayRendering& rendering) {
  auto resources = Translate(rendering);
  for (auto& [name, cluster] : resources[xds::ResourceType::kClusters]) {
    if (!cluster.contains("eds_cluster_config")) continue;
    cluster.erase("eds_cluster_config");
    cluster["type"] = "STATIC";
    cluster["load_assignment"] = std::move(resources[xds::ResourceType::kEndpoints][name]);
  }
  for (auto& [name, listener] : resources[xds::ResourceType::kListeners]) {
    Json& http = listener["filter_chains"][0]["filters"][0]["typed_config"];
    http["route_config"] =
        resources[xds::ResourceType::kRoutes][StringAt(http, {"rds", "route_config_name"})];
    http.erase("rds");
  }
  Json bootstrap;
  for (const xds::ResourceType type :
       {xds::ResourceType::kClusters, xds::ResourceType::kListeners}) {
    bootstrap["static_resources"][xds::NameOf(type)] = ListOf(std::move(resources[type]));
  }
  return Dump(bootstrap, 2) + "\n";
}

}  // namespace scrim::scenarios
