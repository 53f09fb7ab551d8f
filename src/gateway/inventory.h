#pragma once

#include <map>
#include <optional>

#include "gateway/game_hosts.h"
#include "xds/store.h"

namespace scrim::gateway {

/// A fixed set of objects, and what the gateway makes of it from scratch.
class Inventory {
 public:
  /// Keeps a Service, Endpoints, EndpointSlice, Node or GameServer, in place of any earlier one of
  /// its name. An object without a namespace is in `default_namespace`.
  void Add(const Field& object, const std::string& default_namespace = "default");

  const std::map<kube::Key, model::Service>& services() const { return services_; }

  /// The Services that were added more than once.
  const std::set<kube::Key>& replaced() const { return replaced_; }

  /// The plan of each watched Service, and of each GameServer that wants a host name. With
  /// `either_source`, a Service that has no slice gets its Endpoints instead, as a cluster would
  /// mirror them.
  std::map<kube::Key, Plan> PlanAll(const Settings& settings, bool either_source = false) const;

 private:
  std::map<kube::Key, model::Service> services_;
  std::set<kube::Key> replaced_;
  std::map<kube::Key, model::Endpoints> slices_;
  std::map<kube::Key, model::Endpoints> endpoints_;
  std::map<kube::Key, model::GameServer> games_;
  std::map<std::string, StringMap> node_labels_;
};

/// Every resource that the plans give.
xds::Update TranslateAll(const std::map<kube::Key, Plan>& plans, const Settings& settings);

}  // namespace scrim::gateway
