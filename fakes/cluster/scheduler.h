#pragma once

#include <map>
#include <set>
#include <string>

#include "base/task_group.h"
#include "kube/informer.h"
#include "kube/work_queue.h"
#include "model/node.h"
#include "model/pod.h"

namespace scrim::fakes {

/// Binds each Pod to the fitting node with the fewest Pods. It heeds readiness, cordons, node
/// selectors and `allocatable.pods`. It needs only an Api, so it also serves a real API server.
class Scheduler : Pinned {
 public:
  Scheduler(Env env, kube::Api& api, kube::Informer<model::Pod>& pods,
            kube::Informer<model::Node>& nodes);

 private:
  void OnPod(const model::Pod* before, const model::Pod* after);
  Handle Bind(const kube::Key& key, kube::WorkQueue::Done done);
  const model::Node* Choose(const model::Pod& pod);
  void Place(const kube::Key& pod, const std::string& node);
  void RetryUnplaced();

  kube::Api& api_;
  kube::Informer<model::Pod>& pods_;
  kube::Informer<model::Node>& nodes_;
  std::map<kube::Key, std::string> placed_;  // With bindings that the cache does not show yet.
  std::map<std::string, int> load_;
  std::set<kube::Key> unplaced_;
  TaskGroup delays_;
  kube::WorkQueue queue_;
  Handle pod_changes_;
  Handle node_changes_;
};

}  // namespace scrim::fakes
