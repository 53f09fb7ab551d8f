#pragma once

#include <map>
#include <set>
#include <string>

#include "kube/informer.h"
#include "kube/work_queue.h"
#include "model/pod.h"

namespace scrim::fakes {

/// The kubelets of all nodes. A bound Pod is soon running and ready, and a deleted one exits after
/// kExitTime. A running Pod's status is otherwise left alone, so a scenario may patch it. It needs
/// only an Api, so it also serves a real API server.
class Kubelet : Pinned {
 public:
  static constexpr Duration kExitTime = 2s;

  Kubelet(Env env, kube::Api& api, kube::Informer<model::Pod>& pods);

  /// A node's kubelet does nothing while it is stopped. Calls nest.
  void Stop(const std::string& node) { stopped_.insert(node); }
  void Resume(const std::string& node);

 private:
  struct Worker {
    std::string uid;
    int address = 0;
    bool exiting = false;
    bool due = false;  // Its start or exit has taken its time.
    Timer timer;
  };

  void OnPod(const model::Pod* before, const model::Pod* after);
  Handle Sync(const kube::Key& key, kube::WorkQueue::Done done);
  int NextAddress();

  Env env_;
  kube::Api& api_;
  kube::Informer<model::Pod>& pods_;
  std::map<kube::Key, Worker> workers_;
  std::multiset<std::string> stopped_;
  std::set<std::string> restored_ips_;
  int last_address_ = 0;
  kube::WorkQueue queue_;
  Handle changes_;
};

}  // namespace scrim::fakes
