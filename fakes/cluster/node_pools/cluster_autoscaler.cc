#include "fakes/cluster/node_pools/cluster_autoscaler.h"

#include "fakes/cluster/node_pools/scale_up.h"

namespace scrim::fakes {
namespace {

constexpr Duration kScanInterval = 10s;
constexpr Duration kMinPodAge = 2s;
constexpr Duration kDelayAfterScaleUp = 10min;

}  // namespace

ClusterAutoscaler::ClusterAutoscaler(Env env, ApiServer& server, NodeAgents& agents,
                                     const std::vector<NodePool>& pools)
    : runtime_(env.runtime),
      store_(server.store()),
      agents_(agents),
      scale_down_(env, server, agents.scheduler.snapshot()) {
  for (const NodePool& pool : pools) groups_.emplace_back(env, server, pool, addresses_used_);
  if (std::ranges::none_of(pools, [](const NodePool& pool) { return pool.max.has_value(); }))
    return;
  pod_changes_ = agents.pods.OnChange(std::bind_front(&ClusterAutoscaler::OnPod, this));
  scan_ = runtime_.Every(kScanInterval, [this] { Scan(); });
}

void ClusterAutoscaler::OnPod(const RunnablePod* before, const RunnablePod* after) {
  if (after != nullptr && after->node.empty() && !after->meta.deleting) {
    unbound_since_.try_emplace(after->meta.key, runtime_.Now());
  } else if (before != nullptr && before->node.empty()) {
    unbound_since_.erase(before->meta.key);
  }
}

void ClusterAutoscaler::Scan() {
  if (GrowToMinimum() || GrowForPendingPods())
    no_removal_until_ = runtime_.Now() + kDelayAfterScaleUp;
  scale_down_.Scan(groups_, runtime_.Now() >= no_removal_until_);
}

// A cloud replaces the nodes that it took back.
bool ClusterAutoscaler::GrowToMinimum() {
  bool grew = false;
  for (NodeGroup& group : groups_) {
    while (group.pool().max && group.size() < group.pool().min) {
      const std::vector<int> per_zone = group.NodesPerZone();
      group.StartNode(group.pool().zones[std::ranges::min_element(per_zone) - per_zone.begin()]);
      grew = true;
    }
  }
  return grew;
}

bool ClusterAutoscaler::GrowForPendingPods() {
  Snapshot& snapshot = agents_.scheduler.snapshot();
  std::vector<std::shared_ptr<const RunnablePod>> pending;
  for (const auto& [key, since] : unbound_since_) {
    std::shared_ptr<const RunnablePod> pod = agents_.pods.FindShared(key);
    const auto could_grow = [&pod](const NodeGroup& group) {
      return group.room() > 0 && group.CouldHost(*pod->constraints);
    };
    if (!pod->unschedulable_message.empty() && since + kMinPodAge <= runtime_.Now() &&
        pod->constraints->priority >= kExpendableBelowPriority && !snapshot.Has(key) &&
        !pod->status.contains("nominatedNodeName") && std::ranges::any_of(groups_, could_grow))
      pending.push_back(std::move(pod));
  }
  if (pending.empty()) return false;
  const ScaleUp plan = PlanScaleUp(snapshot, store_, groups_, std::move(pending));
  for (const std::string& zone : plan.zones) plan.group->StartNode(zone);
  return !plan.zones.empty();
}

}  // namespace scrim::fakes
