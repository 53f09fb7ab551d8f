#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "fakes/cluster/runnable_pod.h"

namespace scrim::fakes {

/// The Pods that wait for a node, by priority and then by age.
///
/// Pods that fit nowhere are grouped by their requests, tolerations and node affinity. When room is
/// freed, a group's Pods are tried in turn, and only until one shows that the others cannot fit.
class SchedulingQueue : NonCopyable {
 public:
  /// It is tried next in its order, even if it was unschedulable.
  void Add(const RunnablePod& pod);
  void Remove(const kube::Key& pod);
  bool Has(const kube::Key& pod) const { return entries_.contains(pod); }
  bool HasActive() const { return !active_.empty(); }

  /// The Pod to try. It stays in the queue until Remove, and is not offered again until it is
  /// retried.
  kube::Key Pop();

  /// After a Pod from Pop found no node. `proves_group` says that none of its group would.
  void MarkUnschedulable(const RunnablePod& pod, bool proves_group);

  void RetryAll();
  void RetryAfterRemoval();
  /// Only affinity and spread can gain from another Pod's arrival.
  void RetryAfterPlacement();

 private:
  struct Position {
    std::int64_t negated_priority = 0;
    std::uint64_t arrival = 0;
    kube::Key key;

    auto operator<=>(const Position& other) const {
      return std::pair(negated_priority, arrival) <=>
             std::pair(other.negated_priority, other.arrival);
    }
  };

  struct Entry {
    Position position;
    std::string group;  // Empty until it has been unschedulable.
  };

  struct Group {
    std::set<Position> untried;  // Since room was last freed.
    std::set<Position> tried;
    bool depends_on_other_pods = false;
  };

  void Retry(Group& group);
  void ActivateNext(Group& group);

  std::map<kube::Key, Entry> entries_;
  std::set<Position> active_;
  std::map<std::string, Group> groups_;
  std::uint64_t arrivals_ = 0;
};

}  // namespace scrim::fakes
