#include "gateway/translator.h"

#include "gateway/envoy/clusters.h"
#include "gateway/envoy/listeners.h"

namespace scrim::gateway {

Translator::Translator(const GatewaySettings& settings) : settings_(&settings) {
  for (const xds::ResourcePtr& listener : MakeListeners(settings)) AddToUpdate(listener);
}

void Translator::Set(const kube::Key& service, const ServicePlan& plan) {
  if (!plan.backend) return RemoveResourcesOf(service);
  auto translated = services_.find(service);
  if (translated == services_.end() || translated->second.backend != *plan.backend) {
    RemoveResourcesOf(service);
    translated = services_.emplace(service, Translate(*plan.backend)).first;
    routes_changed_ = true;
  }
  if (!plan.backend->external_name.empty()) return;
  for (std::size_t i = 0; i < plan.hosts.size(); ++i)
    AddToUpdate(MakeAssignment(*translated->second.clusters[i], plan.hosts[i]));
}

Translator::TranslatedService Translator::Translate(const Backend& backend) {
  TranslatedService translated{backend};
  const auto add = [&](const xds::ResourcePtr& resource) {
    translated.ids.push_back(resource->id);
    AddToUpdate(resource);
  };
  for (const BackendPort& port : backend.ports) {
    for (const std::string& name : ClusterNamesOf(port)) {
      const xds::ResourcePtr cluster = MakeCluster(name, backend, port, *settings_);
      if (name == port.cluster) translated.clusters.push_back(cluster);
      add(cluster);
    }
    translated.ids.push_back({xds::ResourceType::kEndpoints, port.cluster});
    if (port.number == 0) continue;
    add(MakeProxylessGrpcCluster(backend, port));
    add(MakeProxylessGrpcListener(backend, port));
  }
  for (const ListenerSide side : kListenerSides) {
    translated.virtual_hosts[static_cast<std::size_t>(side)] =
        EncodeVirtualHosts(backend, side, *settings_);
  }
  return translated;
}

void Translator::RemoveResourcesOf(const kube::Key& service) {
  const auto translated = services_.extract(service);
  if (!translated) return;
  for (const xds::ResourceId& id : translated.mapped().ids) update_[id] = nullptr;
  routes_changed_ = true;
}

xds::ResourcePtr Translator::BuildRouteTable(ListenerSide side) const {
  xds::EncodedResource table{{xds::ResourceType::kRoutes, RouteTableName(side)}};
  for (const auto& [service, translated] : services_) {
    const std::string& hosts = translated.virtual_hosts[static_cast<std::size_t>(side)];
    table.bytes += hosts;
    // A table is resent only when its bytes change, so it may depend only on clusters they name.
    if (hosts.empty() || translated.backend.callers == std::set<std::string>()) continue;
    for (const BackendPort& port : translated.backend.ports)
      std::ranges::move(ClusterNamesOf(port), std::back_inserter(table.dependencies));
  }
  table.bytes += EncodeRouteTableBase(side, *settings_);
  return xds::MakeVersioned(std::move(table));
}

xds::DeferredResources Translator::TakeChangedRouteTables() {
  if (!routes_changed_) return {};
  routes_changed_ = false;
  xds::DeferredResources tables;
  for (const ListenerSide side : kListenerSides) {
    tables[{xds::ResourceType::kRoutes, RouteTableName(side)}] =
        std::bind_front(&Translator::BuildRouteTable, this, side);
  }
  return tables;
}

xds::ResourceUpdate Translator::TakeUpdate() {
  for (const auto& [id, build] : TakeChangedRouteTables()) AddToUpdate(build());
  return std::exchange(update_, {});
}

void Translator::PublishTo(xds::Store& store) {
  store.Apply(std::exchange(update_, {}), TakeChangedRouteTables());
}

}  // namespace scrim::gateway
