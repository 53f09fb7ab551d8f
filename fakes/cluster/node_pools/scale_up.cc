#include "fakes/cluster/node_pools/scale_up.h"

#include <numeric>

#include "fakes/cluster/node_pools/trial_placement.h"
#include "fakes/kube/defaults.h"

namespace scrim::fakes {
namespace {

using SharedPods = std::vector<std::shared_ptr<const RunnablePod>>;

constexpr int kMaxNodesPerScaleUp = 1000;

/// Adds a node as it will be once it is Ready, with the Pods of its DaemonSets.
void AddFutureNode(const Snapshot& snapshot, TrialPlacement& trial, const ObjectStore& store,
                   const std::shared_ptr<const SchedulableNode>& node) {
  const std::string& name = node->meta.key.name;
  trial.SetNode(name, node);
  for (const auto& [key, daemon_set] : store.All(kube::kDaemonSets)) {
    // A Pod that tolerates every taint is on a starting node already.
    const auto is_its_pod = [&, &uid = kube::UidOf(daemon_set)](std::uint64_t sequence) {
      const Json pod = store.Find(kube::kPods, snapshot.pods().at(sequence).pod->meta.key);
      return kube::ControllerOf(pod, kube::kDaemonSets).value_or(kube::Owner()).uid == uid;
    };
    if (std::ranges::any_of(snapshot.FindNode(name)->pods, is_its_pod)) continue;
    Json object = daemon_set["spec"]["template"];
    object.Merge(kube::NewObject(kube::kPods, {key.ns, key.name + " on " + name}));
    Defaults().Apply(*Kinds().Find(kube::kPods), object, nullptr, Json());
    const auto pod = TryDecode(object, ReadRunnablePod);
    if (pod != nullptr && pod->constraints->Selects(*node) &&
        pod->constraints->FindRepellingTaint(*node) == nullptr)
      trial.Place(pod, name);
  }
}

/// The new nodes that one group would need.
class NodeEstimate {
 public:
  NodeEstimate(Snapshot& snapshot, const ObjectStore& store, const NodeGroup& group)
      : snapshot_(snapshot),
        store_(store),
        group_(group),
        trial_(snapshot),
        per_zone_(group.NodesPerZone()) {}

  void Add(const std::shared_ptr<const RunnablePod>& pod) {
    if (!group_.CouldHost(*pod->constraints) || trial_.PlaceOnFirstFit(pod, nodes_) ||
        std::ssize(zones_) >= std::min(group_.room(), kMaxNodesPerScaleUp))
      return;
    std::vector<std::size_t> emptiest_first(per_zone_.size());
    std::iota(emptiest_first.begin(), emptiest_first.end(), 0);
    std::ranges::stable_sort(emptiest_first, {}, [this](std::size_t i) { return per_zone_[i]; });
    for (const std::size_t zone : emptiest_first) {
      if (PlaceOnNewNode(pod, zone)) break;
    }
    nodes_.clear();
    for (std::size_t i = 0; i < zones_.size(); ++i) nodes_.push_back(snapshot_.FindNode(NameOf(i)));
  }

  const Strings& zones() const { return zones_; }

  /// The shares of the new nodes' CPU and memory that stay unused.
  std::pair<double, double> Waste() const {
    std::pair<double, double> waste;
    const auto unused = [this](std::int64_t used, std::int64_t offered) {
      return (1 -
              static_cast<double>(used) / static_cast<double>(std::max<std::int64_t>(offered, 1))) /
             static_cast<double>(nodes_.size());
    };
    for (const NodeInfo* node : nodes_) {
      waste.first += unused(node->cpu, node->allocatable_cpu);
      waste.second += unused(node->memory, node->allocatable_memory);
    }
    return waste;
  }

 private:
  /// No real Node has such a name.
  static std::string NameOf(std::size_t index) { return fmt::format("New-{}", index); }

  bool PlaceOnNewNode(const std::shared_ptr<const RunnablePod>& pod, std::size_t zone) {
    const std::string name = NameOf(zones_.size());
    TrialPlacement attempt(snapshot_);
    AddFutureNode(snapshot_, attempt, store_, group_.Template(name, group_.pool().zones[zone]));
    if (!attempt.PlaceOnFirstFit(pod, {snapshot_.FindNode(name)})) return false;
    trial_.Adopt(attempt);
    zones_.push_back(group_.pool().zones[zone]);
    ++per_zone_[zone];
    return true;
  }

  Snapshot& snapshot_;
  const ObjectStore& store_;
  const NodeGroup& group_;
  TrialPlacement trial_;
  std::vector<int> per_zone_;
  Strings zones_;
  std::vector<const NodeInfo*> nodes_;  // Found again after each new one, which may move them.
};

}  // namespace

ScaleUp PlanScaleUp(Snapshot& snapshot, const ObjectStore& store, std::deque<NodeGroup>& groups,
                    SharedPods pending) {
  TrialPlacement trial(snapshot);
  for (const NodeGroup& group : groups) {
    for (const auto& [name, zone] : group.zones_by_node()) {
      if (group.IsStarting(name)) AddFutureNode(snapshot, trial, store, group.Template(name, zone));
    }
  }
  // The largest first, which packs closer.
  std::ranges::stable_sort(pending, std::greater(), [](const auto& pod) {
    return std::pair(pod->constraints->cpu, pod->constraints->memory);
  });
  SharedPods left;
  for (const auto& pod : pending) {
    if (!trial.PlaceOnFirstFit(pod, snapshot.Nodes())) left.push_back(pod);
  }

  ScaleUp best;
  std::pair<double, double> least_waste;
  for (NodeGroup& group : groups) {
    if (group.room() == 0) continue;
    NodeEstimate estimate(snapshot, store, group);
    for (const auto& pod : left) estimate.Add(pod);
    if (estimate.zones().empty() || (best.group != nullptr && estimate.Waste() >= least_waste))
      continue;
    best = {&group, estimate.zones()};
    least_waste = estimate.Waste();
  }
  return best;
}

}  // namespace scrim::fakes
