#include "fakes/cluster/scheduler/scheduling_queue.h"

namespace scrim::fakes {
namespace {

std::string GroupOfPod(const RunnablePod& pod) {
  const PodConstraints& needs = *pod.constraints;
  return Dump(Json::array({needs.cpu, needs.memory, needs.other_requests, needs.priority,
                           needs.preempts, pod.spec["tolerations"], pod.spec["nodeSelector"],
                           pod.spec["affinity"]["nodeAffinity"]}));
}

}  // namespace

void SchedulingQueue::Add(const RunnablePod& pod) {
  const auto known = entries_.find(pod.meta.key);
  const std::uint64_t arrival =
      known != entries_.end() ? known->second.position.arrival : arrivals_++;
  Remove(pod.meta.key);
  const Position position{-std::int64_t{pod.constraints->priority}, arrival, pod.meta.key};
  entries_[pod.meta.key] = {position};
  active_.insert(position);
}

void SchedulingQueue::Remove(const kube::Key& pod) {
  const auto entry = entries_.extract(pod);
  if (!entry) return;
  const Position& position = entry.mapped().position;
  active_.erase(position);
  const auto found = groups_.find(entry.mapped().group);
  if (found == groups_.end()) return;
  Group& group = found->second;
  // If it was being tried for its group, the next takes its turn.
  if (group.untried.erase(position) + group.tried.erase(position) == 0) ActivateNext(group);
  if (group.untried.empty() && group.tried.empty()) groups_.erase(found);
}

kube::Key SchedulingQueue::Pop() { return active_.extract(active_.begin()).value().key; }

void SchedulingQueue::MarkUnschedulable(const RunnablePod& pod, bool proves_group) {
  Entry& entry = entries_.at(pod.meta.key);
  if (entry.group.empty()) entry.group = GroupOfPod(pod);
  Group& group = groups_[entry.group];
  group.tried.insert(entry.position);
  group.depends_on_other_pods |=
      !pod.constraints->required_affinity.empty() || !pod.constraints->required_spread.empty();
  if (!proves_group) ActivateNext(group);
}

void SchedulingQueue::ActivateNext(Group& group) {
  if (!group.untried.empty()) active_.insert(group.untried.extract(group.untried.begin()));
}

void SchedulingQueue::Retry(Group& group) {
  group.untried.merge(group.tried);
  ActivateNext(group);
}

void SchedulingQueue::RetryAll() {
  for (auto& [name, group] : std::exchange(groups_, {})) {
    active_.merge(group.untried);
    active_.merge(group.tried);
  }
}

void SchedulingQueue::RetryAfterRemoval() {
  for (auto& [name, group] : groups_) Retry(group);
}

void SchedulingQueue::RetryAfterPlacement() {
  for (auto& [name, group] : groups_) {
    if (group.depends_on_other_pods) Retry(group);
  }
}

}  // namespace scrim::fakes
