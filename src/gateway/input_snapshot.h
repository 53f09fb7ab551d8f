#pragma once

#include <map>
#include <optional>

#include "gateway/plan_game_server.h"
#include "xds/store.h"

namespace scrim::gateway {

/// A fixed set of Kubernetes objects, from which plans are computed without a controller.
class InputSnapshot {
 public:
  /// Stores a Service, Endpoints, EndpointSlice, Node or GameServer, replacing any earlier one with
  /// the same name. An object without a namespace is in `default_namespace`.
  void Add(const Field& object, const std::string& default_namespace = "default");

  const std::map<kube::Key, model::Service>& services() const { return services_; }

  const std::set<kube::Key>& duplicate_services() const { return duplicate_services_; }

  /// The plan of each watched Service, and of each GameServer that asks for a host name. With
  /// `fall_back_to_endpoints`, a Service that has no slice uses its Endpoints instead, as a cluster
  /// would mirror them.
  std::map<kube::Key, ServicePlan> PlanAll(const GatewaySettings& settings,
                                           bool fall_back_to_endpoints = false) const;

 private:
  std::map<kube::Key, model::Service> services_;
  std::set<kube::Key> duplicate_services_;
  std::map<kube::Key, model::Endpoints> slices_;
  std::map<kube::Key, model::Endpoints> endpoints_;
  std::map<kube::Key, model::GameServer> game_servers_;
  std::map<std::string, StringMap> node_labels_;
};

/// All the xDS resources for the plans.
xds::ResourceUpdate TranslateAll(const std::map<kube::Key, ServicePlan>& plans,
                                 const GatewaySettings& settings);

}  // namespace scrim::gateway
