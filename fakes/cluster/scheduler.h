#pragma once

#include <map>
#include <set>
#include <string>

#include "base/task_group.h"
#include "fakes/cluster/runnable_pod.h"
#include "kube/informer.h"
#include "kube/work_queue.h"
#include "model/node.h"

namespace scrim::fakes {

/// Binds each Pod to the fitting node with the fewest Pods, or a Packed game to the one with the
/// most games. It heeds readiness, cordons, node selectors, host ports and `allocatable.pods`. It
/// needs only an Api, so it also serves a real API server.
class Scheduler : Pinned {
 public:
  Scheduler(Env env, kube::Api& api, kube::Informer<RunnablePod>& pods,
            kube::Informer<model::Node>& nodes);

 private:
  struct Placement {
    std::string node;
    std::set<model::Port> host_ports;
    bool game = false;
  };

  struct Load {
    int pods = 0;
    int games = 0;
    std::multiset<model::Port> host_ports;
  };

  void OnPod(const RunnablePod* before, const RunnablePod* after);
  Handle Bind(const kube::Key& key, kube::WorkQueue::Done done);
  Result<std::string> Choose(const RunnablePod& pod);
  void Place(const RunnablePod& pod, const std::string& node);
  void Unplace(const kube::Key& pod);
  void RetryUnplaced();

  kube::Api& api_;
  kube::Informer<RunnablePod>& pods_;
  kube::Informer<model::Node>& nodes_;
  std::map<kube::Key, Placement> placed_;  // With bindings that the cache does not show yet.
  std::map<std::string, Load> loads_;
  std::set<kube::Key> unplaced_;
  TaskGroup delays_;
  kube::WorkQueue queue_;
  Handle pod_changes_;
  Handle node_changes_;
};

}  // namespace scrim::fakes
