#pragma once

#include <limits>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "fakes/cluster/scheduler/pod_matcher.h"
#include "kube/index.h"

namespace scrim::fakes {

/// What a node offers of a resource that it does not list.
inline constexpr std::int64_t kNoLimit = std::numeric_limits<std::int64_t>::max();

/// A node and the sums of its Pods. Amounts are in thousandths.
struct NodeInfo {
  std::size_t index = 0;  // In every vector that has an entry for each node.
  std::int64_t allocatable_cpu = kNoLimit;
  std::int64_t allocatable_memory = kNoLimit;
  std::int64_t max_pods = kNoLimit;
  std::int64_t cpu = 0;
  std::int64_t memory = 0;
  std::int64_t scored_cpu = 0;
  std::int64_t scored_memory = 0;
  std::int64_t pod_count = 0;
  bool unschedulable = false;
  bool tainted = false;
  std::shared_ptr<const SchedulableNode> node;  // Null while only Pods name it.
  ResourceList other_requests;
  std::multiset<std::pair<model::Port, std::string>> host_ports;  // With their addresses.
  std::set<std::uint64_t> pods;                                   // PlacedPod::sequence.
};

/// The values that nodes have for one label, numbered from 0.
struct TopologyDomains {
  static constexpr int kNone = -1;

  std::vector<int> of_node;
  int count = 0;
};

/// An affinity term of placed Pods, which also attracts or repels new ones.
struct HeldTerm {
  PodMatcher matcher;
  std::string topology_key;
  int weight = 0;            // 0 for a required anti-affinity.
  std::vector<int> holders;  // On each node.
  int total = 0;
};

/// The nodes, and the Pods that are bound or about to be. Its counts follow each change.
class Snapshot : NonCopyable {
 public:
  struct PlacedPod {
    std::shared_ptr<const RunnablePod> pod;
    std::string node;
    std::uint64_t sequence = 0;  // Grows with each placement.
  };

  explicit Snapshot(NamespaceLabels labels_of) : labels_of_(std::move(labels_of)) {}

  /// `node` is null for a deletion.
  void SetNode(const std::string& name, std::shared_ptr<const SchedulableNode> node);

  /// A Pod that is placed already keeps its sequence. Returns whether any count may have changed.
  bool Place(std::shared_ptr<const RunnablePod> pod, const std::string& node);

  /// Nothing if it was not placed. Restore puts it back.
  std::optional<PlacedPod> Remove(const kube::Key& pod);
  void Restore(PlacedPod placed);

  /// Call this when a namespace's labels change.
  void DropMatchCounts() { match_counts_.clear(); }

  bool Has(const kube::Key& pod) const { return sequences_.contains(pod); }
  const std::map<std::uint64_t, PlacedPod>& pods() const { return pods_; }
  bool HasPriorityBelow(int priority) const {
    return !pods_by_priority_.empty() && pods_by_priority_.begin()->first < priority;
  }

  /// Those that exist, by name. The pointers are good until a node is added or a Pod names a new
  /// one.
  const std::vector<const NodeInfo*>& Nodes();
  const NodeInfo* FindNode(const std::string& name) const;
  std::size_t slot_count() const { return slots_.size(); }

  /// Good until a node changes.
  const TopologyDomains& DomainsOf(const std::string& label);

  /// The matching Pods on each node. Good until the next call.
  const std::vector<int>& CountMatches(const PodMatcher& matcher);

  bool Matches(const PodMatcher& matcher, const RunnablePod& pod) const {
    return matcher.Matches(pod, labels_of_);
  }
  const std::map<std::string, HeldTerm>& held_terms() const { return held_terms_; }

  int NodesWithImage(const std::string& image) const;
  bool knows_images() const { return !nodes_by_image_.empty(); }

 private:
  struct MatchCounts {
    PodMatcher matcher;
    std::vector<int> on_node;
  };

  NodeInfo& SlotOf(const std::string& name);
  void FreeSlotIfUnused(const std::string& name);
  /// `sign` is 1 to add the Pod to the counts, and -1 to take it out.
  void Count(const PlacedPod& placed, int sign);
  void CountHeldTerm(const PodAffinityTerm& term, int weight, const RunnablePod& holder,
                     const NodeInfo& node, int sign);
  void IndexNewPods();

  NamespaceLabels labels_of_;
  std::vector<NodeInfo> slots_;
  std::map<std::string, std::size_t> slots_by_name_;
  std::vector<std::size_t> free_slots_;
  std::optional<std::vector<const NodeInfo*>> nodes_;
  std::map<std::string, TopologyDomains> domains_;
  std::map<std::string, int> nodes_by_image_;

  std::map<std::uint64_t, PlacedPod> pods_;
  std::map<kube::Key, std::uint64_t> sequences_;
  std::uint64_t next_sequence_ = 0;
  std::map<int, int> pods_by_priority_;
  std::map<std::string, HeldTerm> held_terms_;
  std::map<std::string, MatchCounts> match_counts_;  // By PodMatcher::id.
  /// A new matcher finds its Pods here. Pods are indexed only when one needs them.
  kube::Index<std::string, std::uint64_t> pods_by_term_;
  std::set<std::uint64_t> unindexed_;
};

}  // namespace scrim::fakes
