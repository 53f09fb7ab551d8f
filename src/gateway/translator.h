#pragma once

#include <map>
#include <string>
#include <vector>

#include "gateway/backend.h"
#include "gateway/envoy/routes.h"
#include "gateway/settings.h"
#include "xds/store.h"

namespace scrim::gateway {

/// Turns plans into xDS resources. It remembers each Service's resources, so that when only hosts
/// change it encodes only assignments.
class Translator {
 public:
  /// If the settings change, make a new Translator.
  explicit Translator(const GatewaySettings& settings);

  /// A plan without a backend removes the Service's resources.
  void Set(const kube::Key& service, const ServicePlan& plan);

  /// The resources that Set has changed since the last call. The first call includes the listeners.
  xds::ResourceUpdate TakeUpdate();

  /// Applies the same to `store`, which builds the route tables from this Translator when a client
  /// needs them. The store must not be read between a Set and the next call.
  void PublishTo(xds::Store& store);

 private:
  struct TranslatedService {
    Backend backend;
    std::vector<xds::ResourceId> ids;
    std::vector<xds::ResourcePtr> clusters;    // For each port.
    std::array<std::string, 2> virtual_hosts;  // For each ListenerSide.
  };

  TranslatedService Translate(const Backend& backend);
  void RemoveResourcesOf(const kube::Key& service);
  xds::DeferredResources TakeChangedRouteTables();
  xds::ResourcePtr BuildRouteTable(ListenerSide side) const;
  void AddToUpdate(const xds::ResourcePtr& resource) { update_[resource->id] = resource; }

  const GatewaySettings* settings_;
  std::map<kube::Key, TranslatedService> services_;
  xds::ResourceUpdate update_;
  bool routes_changed_ = true;
};

}  // namespace scrim::gateway
