#pragma once

#include <map>
#include <set>
#include <string>

#include "fakes/cluster/pod_worker.h"
#include "kube/informer.h"
#include "kube/work_queue.h"

namespace scrim::fakes {

/// The kubelets of all nodes. A bound Pod soon runs. A GameServer's gets a PodWorker. Any other is
/// ready until it is deleted, and then exits after kExitTime; its status is otherwise left alone,
/// so a scenario may patch it. It needs only an Api, so it also serves a real API server.
class Kubelet : Pinned {
 public:
  static constexpr Duration kExitTime = 2s;

  Kubelet(Env env, kube::Api& api, kube::Informer<RunnablePod>& pods, ContainerRuntime& containers);

  /// While it is stopped, a node reports nothing and its processes are dead.
  void Stop(const std::string& node);
  void Resume(const std::string& node);

  /// Null unless that Pod is a GameServer's and has been started.
  PodWorker* WorkerOf(const kube::Key& pod);

 private:
  struct Entry {
    std::string uid;
    int address = 0;
    bool exiting = false;
    bool due = false;  // Its start or exit has taken its time.
    Timer timer;
    std::unique_ptr<PodWorker> worker;
    bool unreported = false;
    Handle outage;
  };

  void OnPod(const RunnablePod* before, const RunnablePod* after);
  Handle Sync(const kube::Key& key, kube::WorkQueue::Done done);
  std::optional<kube::Request> SyncPlain(const RunnablePod& pod, const Entry& entry) const;
  std::optional<kube::Request> SyncGame(const RunnablePod& pod, Entry& entry);
  int NextAddress();

  Env env_;
  kube::Api& api_;
  kube::Informer<RunnablePod>& pods_;
  ContainerRuntime& containers_;
  std::map<kube::Key, Entry> entries_;
  std::set<std::string> stopped_;
  std::set<std::string> restored_ips_;
  int last_address_ = 0;
  kube::WorkQueue queue_;
  Handle changes_;
};

}  // namespace scrim::fakes
