#pragma once

#include <list>
#include <map>
#include <string>

#include "base/task_group.h"
#include "fakes/cluster/scheduler/filters.h"
#include "fakes/cluster/scheduler/preemption.h"
#include "fakes/cluster/scheduler/scheduling_queue.h"
#include "kube/informer.h"

namespace scrim::fakes {

/// A Service's selector, or a Namespace's labels.
struct LabelsOfObject {
  kube::Meta meta;
  StringMap labels;
};

/// A model of kube-scheduler with its default profile. Of nodes with the same score it takes the
/// one with the fewest Pods, and then the first by name, where the real one draws lots. It needs
/// only an Api, so it also serves a real API server.
class Scheduler : NonCopyable {
 public:
  Scheduler(Env env, kube::Api& api, kube::Informer<RunnablePod>& pods,
            kube::Informer<SchedulableNode>& nodes);

  /// A caller that changes it undoes that before it returns to the loop.
  Snapshot& snapshot() { return snapshot_; }

  /// The nodes that list no limit on Pods, and have had more than a kubelet's default of 110.
  const std::set<std::string>& crowded_nodes() const { return crowded_nodes_; }

 private:
  void OnPod(const RunnablePod* before, const RunnablePod* after);
  void OnWaitingPod(const RunnablePod* before, const RunnablePod& pod);
  void OnNode(const SchedulableNode* before, const SchedulableNode* after);
  void Forget(const kube::Key& pod);

  void ScheduleSoon();
  void ScheduleOne(const std::shared_ptr<const RunnablePod>& pod);
  std::vector<const NodeInfo*> FindFeasibleNodes(const RunnablePod& pod, const Filters& filters);
  const NodeInfo& SelectHost(const RunnablePod& pod, const std::vector<const NodeInfo*>& nodes);
  StringMap ServiceSelectorOf(const RunnablePod& pod) const;
  void HandleNoFit(const RunnablePod& pod, const Filters& filters);
  void Preempt(const RunnablePod& pod);
  bool AwaitsVictims(const RunnablePod& pod) const;

  void Bind(const std::shared_ptr<const RunnablePod>& pod, const std::string& node);
  void ReportUnschedulable(const RunnablePod& pod);
  void Send(kube::Request request, std::function<void(const kube::Reply&)> done);

  Runtime& runtime_;
  kube::Api& api_;
  kube::Informer<RunnablePod>& pods_;
  kube::Informer<SchedulableNode>& nodes_;
  kube::Informer<LabelsOfObject> namespaces_;
  kube::Informer<LabelsOfObject> services_;
  kube::Informer<DisruptionBudget> budgets_;
  Snapshot snapshot_;
  SchedulingQueue queue_;
  std::map<kube::Key, std::string> no_fit_messages_;
  std::map<kube::Key, std::string> nominated_nodes_;  // Where victims make room for these Pods.
  std::size_t next_start_ = 0;                        // Of the search for feasible nodes.
  Time bindings_paid_until_;                          // By the client's rate limit.
  std::set<std::string> crowded_nodes_;
  Timer next_round_;
  TaskGroup delays_;
  std::list<Handle> calls_;
  std::vector<Handle> subscriptions_;
};

}  // namespace scrim::fakes
