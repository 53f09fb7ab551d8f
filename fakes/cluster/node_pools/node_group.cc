#include "fakes/cluster/node_pools/node_group.h"

namespace scrim::fakes {

NodeGroup::NodeGroup(Env env, ApiServer& server, NodePool pool, int& addresses_used)
    : client_(env, server, "node-pool"),
      pool_(std::move(pool)),
      addresses_used_(addresses_used),
      timers_(env.runtime) {
  node_changes_ = server.store().OnChangeOf(kube::kNodes, "", [this](const StoreChange& change) {
    if (change.after != nullptr) return;
    zones_by_node_.erase(change.key.name);
    starting_.erase(change.key.name);
  });
  for (const std::string& zone : pool_.zones) templates_.push_back(Template(pool_.name, zone));
  for (int i = 0; i < pool_.count; ++i) CreateNode(pool_.zones[i % pool_.zones.size()], true);
}

Json NodeGroup::Manifest(const std::string& name, const std::string& zone) const {
  Json node = pool_.node;
  node["metadata"]["name"] = name;
  node["metadata"]["labels"][kNodePoolLabel] = pool_.name;
  if (!zone.empty()) node["metadata"]["labels"][kZoneLabel] = zone;
  AddKubeletLabels(node);
  return node;
}

std::shared_ptr<const SchedulableNode> NodeGroup::Template(const std::string& name,
                                                           const std::string& zone) const {
  return TryDecode(Manifest(name, zone), ReadSchedulableNode);
}

std::vector<int> NodeGroup::NodesPerZone() const {
  std::vector<int> counts(pool_.zones.size());
  for (const auto& [node, zone] : zones_by_node_)
    ++counts[std::ranges::find(pool_.zones, zone) - pool_.zones.begin()];
  return counts;
}

bool NodeGroup::CouldHost(const PodConstraints& pod) const {
  const ResourceList& offered = templates_[0]->allocatable;
  const auto fits = [&offered](const std::pair<std::string, std::int64_t>& request) {
    const auto& [name, amount] = request;
    return amount <= AmountOf(offered, name) ||
           (!offered.contains(name) && !IsExtendedResource(name));
  };
  return fits({"cpu", pod.cpu}) && fits({"memory", pod.memory}) &&
         std::ranges::all_of(pod.other_requests, fits) &&
         pod.FindRepellingTaint(*templates_[0]) == nullptr &&
         std::ranges::any_of(templates_, [&pod](const auto& node) { return pod.Selects(*node); });
}

std::string NodeGroup::CreateNode(const std::string& zone, bool ready) {
  std::string name;
  do {
    ++last_number_;
    name = fmt::format("{}-{}", pool_.name, last_number_);
  } while (client_.store().Find(kube::kNodes, {.name = name}) != nullptr);
  const int address = addresses_used_++;
  Json node = Manifest(name, zone);
  node.Merge(ReadyPatch(ready));
  node["status"]["addresses"][0] = {
      {"type", "InternalIP"},
      {"address", fmt::format("172.{}.{}.{}", 16 + address / 64'000 % 16, address / 250 % 256,
                              address % 250 + 1)}};
  zones_by_node_[name] = zone;
  client_.Put(kube::kNodes, std::move(node));
  return name;
}

void NodeGroup::StartNode(const std::string& zone) {
  const std::string name = CreateNode(zone, false);
  starting_.insert(name);
  timers_.After(pool_.start_after, [this, name] {
    client_.Patch(kube::kNodes, {.name = name}, ReadyPatch(true), "status");
    timers_.After(1s, [this, name] { starting_.erase(name); });
  });
}

}  // namespace scrim::fakes
