#include "fakes/xds/proxy_resources.h"

#include <algorithm>
#include <ranges>

#include "fakes/runtime/ordered_channel.h"

namespace scrim::fakes {

using xds::ResourceType;

Result<Strings> ProxyResources::Accept(const ReceivedResponse& response, bool complete) {
  const ResourceType type = response.type;
  std::vector<DecodedResource> decoded;
  std::set<std::string> names;
  std::set<HostPort> addresses;
  for (const ReceivedResponse::ReceivedResource& received : response.resources) {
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
  if (complete) {
    std::ranges::set_difference(std::views::keys(accepted_[type]), names,
                                std::back_inserter(removed));
  }
  for (const std::string& name : removed) Remove(type, name);
  for (std::size_t i = 0; i < decoded.size(); ++i)
    Put(type, std::move(decoded[i]), response.resources[i]);
  if (type == ResourceType::kEndpoints) StartHealthChecks(names);
  if (type == ResourceType::kClusters) UpdateReferences(ResourceType::kEndpoints);
  if (type == ResourceType::kListeners) UpdateReferences(ResourceType::kRoutes);
  return Strings(names.begin(), names.end());
}

void ProxyResources::Put(ResourceType type, DecodedResource resource,
                         const ReceivedResponse::ReceivedResource& received) {
  const std::string& name = resource.name;
  if (!xds::HasWildcard(type) && !references_[type].names.contains(name)) return;
  AcceptedResource& accepted = accepted_[type][name];
  const bool changed = accepted.bytes != received.bytes;
  accepted = {received.bytes, received.version};
  if (auto* listener = std::get_if<ProxyListener>(&resource.content)) {
    config_.listeners[name] = std::move(*listener);
  } else if (auto* table = std::get_if<ProxyRouteTable>(&resource.content)) {
    config_.route_tables[name] = std::move(*table);
  } else if (auto* hosts = std::get_if<ProxyHosts>(&resource.content)) {
    config_.assignments[name] = std::move(*hosts);
  } else if (changed) {
    WarmingCluster& warming = warming_[name];
    warming = {std::get<ProxyCluster>(std::move(resource.content))};
    FinishWarmingAfter(name,
                       warming.cluster.assignment.empty() ? NetworkDelay(runtime_) : kFetchTimeout);
  }
}

// Envoy keeps using an assignment or route table that is removed while it still needs it.
void ProxyResources::Remove(ResourceType type, const std::string& name) {
  accepted_[type].erase(name);
  if (type == ResourceType::kListeners) config_.listeners.erase(name);
  if (type != ResourceType::kClusters) return;
  config_.clusters.erase(name);
  warming_.erase(name);
}

void ProxyResources::StartHealthChecks(const std::set<std::string>& assignments) {
  for (auto& [cluster, warming] : warming_) {
    if (warming.health_checking || !assignments.contains(warming.cluster.assignment)) continue;
    warming.health_checking = true;
    FinishWarmingAfter(cluster, NetworkDelay(runtime_));
  }
}

void ProxyResources::FinishWarmingAfter(const std::string& name, Duration delay) {
  warming_.at(name).timer = runtime_.After(delay, [this, name] {
    ProxyCluster& cluster = config_.clusters[name];
    const std::string old_assignment = cluster.assignment;
    cluster = std::move(warming_.extract(name).mapped().cluster);
    if (!old_assignment.empty() && old_assignment != cluster.assignment)
      UpdateReferences(ResourceType::kEndpoints);
    on_warm_();
  });
}

std::set<std::string> ProxyResources::FindReferencedNames(ResourceType type) const {
  std::set<std::string> names;
  if (type == ResourceType::kEndpoints) {
    for (const auto& [name, cluster] : config_.clusters) names.insert(cluster.assignment);
    for (const auto& [name, warming] : warming_) names.insert(warming.cluster.assignment);
  } else if (type == ResourceType::kRoutes) {
    for (const auto& [name, listener] : config_.listeners) names.insert(listener.route_table);
  }
  names.erase("");
  return names;
}

void ProxyResources::UpdateReferences(ResourceType type) {
  References& references = references_[type];
  std::set<std::string> names = FindReferencedNames(type);
  if (names == references.names) return;
  for (const std::string& name : references.names) {
    if (names.contains(name)) continue;
    accepted_[type].erase(name);
    if (type == ResourceType::kEndpoints) config_.assignments.erase(name);
    if (type == ResourceType::kRoutes) config_.route_tables.erase(name);
  }
  references = {std::move(names), references.version + 1};
}

}  // namespace scrim::fakes
