#include "fakes/xds/proxy_resources.h"

#include "fakes/runtime/wire.h"

namespace scrim::fakes {

using xds::Type;

Result<Strings> ProxyResources::Accept(const ReceivedResponse& response, bool complete) {
  const Type type = response.type;
  std::vector<DecodedResource> decoded;
  std::set<std::string> names;
  std::set<HostPort> addresses;
  for (const ReceivedResponse::Resource& received : response.resources) {
    ASSIGN_OR_RETURN(DecodedResource resource, DecodeResource(type, received.bytes));
    if (!names.insert(resource.name).second)
      return Fail("{} is in the response twice", resource.name);
    if (!received.name.empty() && received.name != resource.name)
      return Fail("{} is sent as {}", resource.name, received.name);
    const auto* listener = std::get_if<ProxyListener>(&resource.content);
    if (listener != nullptr && !addresses.insert(listener->address).second)
      return Fail("{} has another listener's address", resource.name);
    decoded.push_back(std::move(resource));
  }

  Strings removed = response.removed;
  for (const auto& [name, held] : held_[type]) {
    if (complete && !names.contains(name)) removed.push_back(name);
  }
  for (const std::string& name : removed) Remove(type, name);
  for (std::size_t i = 0; i < decoded.size(); ++i)
    Put(type, std::move(decoded[i]), response.resources[i]);
  DropUnwanted();
  return Strings(names.begin(), names.end());
}

void ProxyResources::Put(Type type, DecodedResource resource,
                         const ReceivedResponse::Resource& received) {
  const std::string& name = resource.name;
  const bool changed =
      std::exchange(held_[type][name], {received.bytes, received.version}).bytes != received.bytes;
  if (auto* listener = std::get_if<ProxyListener>(&resource.content)) {
    config_.listeners[name] = std::move(*listener);
  } else if (auto* table = std::get_if<ProxyRouteTable>(&resource.content)) {
    config_.route_tables[name] = std::move(*table);
  } else if (auto* hosts = std::get_if<ProxyHosts>(&resource.content)) {
    config_.assignments[name] = std::move(*hosts);
    for (auto& [cluster, warming] : warming_) {
      if (warming.cluster.assignment == name && !std::exchange(warming.checking, true))
        WarmAfter(cluster, NetworkDelay(runtime_));
    }
  } else if (changed) {
    const Warming& warming = warming_[name] = {std::get<ProxyCluster>(std::move(resource.content))};
    WarmAfter(name, warming.cluster.assignment.empty() ? NetworkDelay(runtime_) : kFetchTimeout);
  }
}

// Envoy keeps using an assignment or route table that is removed while it still needs it.
void ProxyResources::Remove(Type type, const std::string& name) {
  held_[type].erase(name);
  if (type == Type::kListeners) config_.listeners.erase(name);
  if (type != Type::kClusters) return;
  config_.clusters.erase(name);
  warming_.erase(name);
}

void ProxyResources::WarmAfter(const std::string& name, Duration delay) {
  warming_.at(name).timer = runtime_.After(delay, [this, name] {
    config_.clusters[name] = std::move(warming_.extract(name).mapped().cluster);
    DropUnwanted();
    on_warm_();
  });
}

std::set<std::string> ProxyResources::Wanted(Type type) const {
  std::set<std::string> names;
  if (type == Type::kEndpoints) {
    for (const auto& [name, cluster] : config_.clusters) names.insert(cluster.assignment);
    for (const auto& [name, warming] : warming_) names.insert(warming.cluster.assignment);
  } else if (type == Type::kRoutes) {
    for (const auto& [name, listener] : config_.listeners) names.insert(listener.route_table);
  }
  names.erase("");
  return names;
}

void ProxyResources::DropUnwanted() {
  const auto drop = [this](Type type, auto& resources) {
    const auto unwanted = [wanted = Wanted(type)](const auto& entry) {
      return !wanted.contains(entry.first);
    };
    std::erase_if(held_[type], unwanted);
    std::erase_if(resources, unwanted);
  };
  drop(Type::kEndpoints, config_.assignments);
  drop(Type::kRoutes, config_.route_tables);
}

}  // namespace scrim::fakes
