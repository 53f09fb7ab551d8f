#include <google/protobuf/util/json_util.h>

#include "envoy/cluster.pb.h"
#include "envoy/listener.pb.h"
#include "envoy/route.pb.h"
#include "gateway/inventory.h"
#include "scenarios/render/rendering.h"

namespace scrim::scenarios {
namespace {

template <typename Message>
Json ToJson(const std::string& bytes) {
  Message message;
  message.ParseFromString(bytes);
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  std::string text;
  (void)google::protobuf::util::MessageToJsonString(message, &text, options);
  return ParseJson(text).value();  // We encoded these bytes ourselves.
}

Json ToJson(const xds::Resource& resource) {
  namespace config = envoy::config;
  if (resource.id.type == xds::Type::kClusters)
    return ToJson<config::cluster::v3::Cluster>(resource.bytes);
  if (resource.id.type == xds::Type::kListeners)
    return ToJson<config::listener::v3::Listener>(resource.bytes);
  if (resource.id.type == xds::Type::kRoutes)
    return ToJson<config::route::v3::RouteConfiguration>(resource.bytes);
  Json assignment = ToJson<config::endpoint::v3::ClusterLoadAssignment>(resource.bytes);
  assignment.emplace("endpoints", Json::array());
  return assignment;
}

xds::PerType<std::map<std::string, Json>> Translate(const Rendering& rendering) {
  xds::PerType<std::map<std::string, Json>> resources;
  for (const auto& [id, resource] : gateway::TranslateAll(rendering.plans, rendering.settings)) {
    if (!resource->only_by_name) resources[id.type][id.name] = ToJson(*resource);
  }
  return resources;
}

Json ListOf(std::map<std::string, Json>&& resources) {
  Json list = Json::array();
  for (auto& entry : resources) list.push_back(std::move(entry.second));
  return list;
}

}  // namespace

std::string AsJson(const Rendering& rendering) {
  auto resources = Translate(rendering);
  Json all;
  for (const xds::Type type : xds::kTypes)
    all[xds::NameOf(type)] = ListOf(std::move(resources[type]));
  return Dump(all, 2) + "\n";
}

std::string AsBootstrap(const Rendering& rendering) {
  auto resources = Translate(rendering);
  for (auto& [name, cluster] : resources[xds::Type::kClusters]) {
    if (cluster.erase("eds_cluster_config") == 0) continue;
    cluster["type"] = "STATIC";
    cluster["load_assignment"] = std::move(resources[xds::Type::kEndpoints][name]);
  }
  for (auto& [name, listener] : resources[xds::Type::kListeners]) {
    Json& http = listener["filter_chains"][0]["filters"][0]["typed_config"];
    http["route_config"] =
        resources[xds::Type::kRoutes][StringAt(http, {"rds", "route_config_name"})];
    http.erase("rds");
  }
  Json bootstrap;
  for (const xds::Type type : {xds::Type::kClusters, xds::Type::kListeners}) {
    bootstrap["static_resources"][xds::NameOf(type)] = ListOf(std::move(resources[type]));
  }
  return Dump(bootstrap, 2) + "\n";
}

}  // namespace scrim::scenarios
