#include "fakes/cluster/node_pools/scale_down.h"

#include "fakes/cluster/eviction.h"
#include "model/node.h"

namespace scrim::fakes {
namespace {

constexpr const char* kCandidateTaint = "DeletionCandidateOfClusterAutoscaler";
constexpr const char* kDeletionTaint = "ToBeDeletedByClusterAutoscaler";
constexpr const char* kSafeToEvict = "cluster-autoscaler.kubernetes.io/safe-to-evict";
constexpr const char* kScaleDownDisabled = "cluster-autoscaler.kubernetes.io/scale-down-disabled";

constexpr Duration kUnneededTime = 10min;
constexpr Duration kUnreadyTime = 20min;
constexpr Duration kRecheckTime = 5min;
constexpr Duration kEvictionTime = 2min;
constexpr Duration kMaxGrace = 10min;
constexpr std::size_t kMaxRemovals = 10;

bool IsUnderHalf(std::int64_t used, std::int64_t offered) { return used < offered - used; }

bool HasLocalStorage(const RunnablePod& pod) {
  return std::ranges::any_of(pod.spec["volumes"].elements(), [](const Json& volume) {
    return volume.contains("hostPath") ||
           (volume.contains("emptyDir") && volume["emptyDir"]["medium"] != "Memory");
  });
}

}  // namespace

void ScaleDown::Scan(const std::deque<NodeGroup>& groups, bool may_remove) {
  const Time now = runtime_.Now();
  std::erase_if(recheck_at_, [now](const auto& entry) { return entry.second <= now; });
  std::map<std::string, Time> earlier = std::exchange(unneeded_since_, {});
  {
    // Pods that have found a place stay there, so that no two nodes count on the same room.
    TrialPlacement trial(snapshot_);
    for (const NodeGroup& group : groups) {
      if (!group.pool().max || group.size() <= group.pool().min) continue;
      for (const auto& [name, zone] : group.zones_by_node()) {
        const NodeInfo* node = snapshot_.FindNode(name);
        if (node == nullptr || group.IsStarting(name) || removals_.contains(name) ||
            recheck_at_.contains(name) || !IsUnneeded(*node, trial))
          continue;
        unneeded_since_[name] = earlier.contains(name) ? earlier[name] : now;
      }
    }
  }
  for (const auto& [name, since] : unneeded_since_) {
    if (earlier.erase(name) == 0) SetTaint(name, kCandidateTaint, "PreferNoSchedule");
  }
  for (const auto& [name, since] : earlier) SetTaint(name, kCandidateTaint, nullptr);
  if (!may_remove) return;
  for (const NodeGroup& group : groups) RemoveDueNodes(group);
}

bool ScaleDown::IsUnneeded(const NodeInfo& node, TrialPlacement& trial) {
  if (!IsUnderHalf(node.cpu, node.allocatable_cpu) ||
      !IsUnderHalf(node.memory, node.allocatable_memory))
    return false;
  const std::string name = node.node->meta.key.name;
  const Json object = client_.store().Find(kube::kNodes, {.name = name});
  if (object["metadata"]["annotations"][kScaleDownDisabled] == "true") return false;
  const SharedPods pods = PodsToMove(node);
  TrialPlacement attempt(snapshot_);
  const auto is_held = [this](const auto& pod) { return HoldsItsNode(*pod); };
  const auto moves = [&](const auto& pod) {
    attempt.Remove(pod->meta.key);
    return attempt.PlaceOnFirstFit(pod, snapshot_.Nodes());
  };
  if (std::ranges::none_of(pods, is_held)) {
    attempt.SetNode(name, nullptr);
    if (std::ranges::all_of(pods, moves)) {
      trial.Adopt(attempt);
      return true;
    }
  }
  recheck_at_[name] = runtime_.Now() + kRecheckTime;
  return false;
}

ScaleDown::SharedPods ScaleDown::PodsToMove(const NodeInfo& node) const {
  SharedPods pods;
  for (const std::uint64_t sequence : node.pods) {
    const auto& pod = snapshot_.pods().at(sequence).pod;
    if (!pod->meta.deleting && pod->constraints->priority >= kExpendableBelowPriority &&
        !BelongsToDaemonSet(client_.store(), *pod))
      pods.push_back(pod);
  }
  return pods;
}

bool ScaleDown::HoldsItsNode(const RunnablePod& pod) const {
  const ObjectStore& store = client_.store();
  const Json object = store.Find(kube::kPods, pod.meta.key);
  const Json& safe = object["metadata"]["annotations"][kSafeToEvict];
  if (safe == "false" || IsProtectedByBudget(store, pod)) return true;
  if (safe == "true") return false;
  const auto covers = [&pod](const Json& budget) {
    return DecodeOrDefault(budget, ReadDisruptionBudget).Covers(pod);
  };
  const Time created = ParseTime(object["metadata"]["creationTimestamp"].text()).value_or(Time());
  const bool is_new_system_pod =
      pod.meta.key.ns == "kube-system" && runtime_.Now() < created + 1h &&
      std::ranges::none_of(store.In(kube::kDisruptionBudgets, pod.meta.key.ns), covers);
  return (pod.replica_group.empty() && !pod.belongs_to_job) || HasLocalStorage(pod) ||
         is_new_system_pod;
}

void ScaleDown::RemoveDueNodes(const NodeGroup& group) {
  const Time now = runtime_.Now();
  std::int64_t surplus = group.size() - group.pool().min;
  for (const auto& [name, removal] : removals_)
    surplus -= group.zones_by_node().contains(name) ? 1 : 0;
  for (const auto& [name, since] : std::map(unneeded_since_)) {
    if (surplus <= 0 || removals_.size() >= kMaxRemovals) return;
    const auto node = client_.Find(kube::kNodes, {.name = name}, model::ReadNode);
    if (!group.zones_by_node().contains(name) ||
        now < since + (node->ready ? kUnneededTime : kUnreadyTime))
      continue;
    const bool needs_drain = !PodsToMove(*snapshot_.FindNode(name)).empty();
    const auto drains = [](const auto& entry) { return entry.second.needs_drain; };
    if (needs_drain && std::ranges::any_of(removals_, drains)) continue;
    --surplus;
    unneeded_since_.erase(name);
    SetTaint(name, kCandidateTaint, nullptr);
    SetTaint(name, kDeletionTaint, "NoSchedule");
    removals_[name] = {.started = now,
                       .needs_drain = needs_drain,
                       .timer = runtime_.Every(5s, [this, name = name] { ContinueRemoval(name); })};
  }
}

void ScaleDown::ContinueRemoval(const std::string& name) {
  Removal& removal = removals_.at(name);
  const Duration elapsed = runtime_.Now() - removal.started;
  const NodeInfo* node = snapshot_.FindNode(name);
  bool is_refused = false;
  for (const auto& pod : node != nullptr ? PodsToMove(*node) : SharedPods()) {
    if (IsProtectedByBudget(client_.store(), *pod)) {
      is_refused = true;
      continue;
    }
    removal.evicted_uids.insert(pod->meta.uid);
    client_.Send(DisruptionRequest(pod->meta, "EvictionByEvictionAPI",
                                   "evicted by Cluster Autoscaler, to remove its node"));
    client_.Delete(kube::kPods, pod->meta.key,
                   {{"gracePeriodSeconds", std::min(pod->grace, kMaxGrace) / 1s}});
  }
  const auto is_evicted = [&](std::uint64_t sequence) {
    return removal.evicted_uids.contains(snapshot_.pods().at(sequence).pod->meta.uid);
  };
  if (is_refused) {
    if (elapsed < kEvictionTime) return;
    SetTaint(name, kDeletionTaint, nullptr);
    recheck_at_[name] = runtime_.Now() + kRecheckTime;
  } else {
    if (node != nullptr && elapsed < kEvictionTime + kMaxGrace &&
        std::ranges::any_of(node->pods, is_evicted))
      return;
    client_.Delete(kube::kNodes, {.name = name});
  }
  removals_.erase(removals_.find(name));
}

/// Without an `effect`, it removes the taint. The one for deletion comes with a cordon.
void ScaleDown::SetTaint(const std::string& node, const char* key, const char* effect) const {
  Json::Elements taints =
      At(client_.store().Find(kube::kNodes, {.name = node}), {"spec", "taints"}).elements();
  std::erase_if(taints, [key](const Json& taint) { return taint["key"] == key; });
  if (effect != nullptr) taints.push_back({{"key", key}, {"effect", effect}});
  Json spec = {{"taints", taints.empty() ? Json() : Json(std::move(taints))}};
  if (std::string_view(key) == kDeletionTaint)
    spec["unschedulable"] = effect != nullptr ? Json(true) : Json();
  client_.Patch(kube::kNodes, {.name = node}, {{"spec", std::move(spec)}});
}

}  // namespace scrim::fakes
