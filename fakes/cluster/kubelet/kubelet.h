#pragma once

#include <map>
#include <set>
#include <string>

#include "fakes/cluster/kubelet/pod_worker.h"
#include "kube/event.h"
#include "kube/informer.h"
#include "kube/work_queue.h"

namespace scrim::fakes {

/// The kubelets of all nodes. A bound Pod gets a PodWorker after a short delay. Its status is
/// written only when a container changes, so a scenario may patch it. Needs only an Api, so a real
/// server works too.
class Kubelet : NonCopyable {
 public:
  Kubelet(Env env, kube::Api& api, kube::Informer<RunnablePod>& pods, ContainerRuntime& containers);

  /// While it is stopped, a node reports nothing and its processes are dead.
  void Stop(const std::string& node);
  void Resume(const std::string& node);

  bool IsPulling(const std::string& node) const { return setup_.IsPulling(node); }

  /// Null unless that Pod has been started.
  PodWorker* WorkerOf(const kube::Key& pod);

  /// The same, but also null unless it is a GameServer's.
  PodWorker* GameWorkerOf(const kube::Key& pod);

 private:
  struct PodRecord {
    std::string uid;
    int address = 0;
    bool exiting = false;
    bool delay_over = false;  // Whether the start or exit delay is over.
    Timer timer;
    std::unique_ptr<PodWorker> worker;
    bool may_have_changed = false;
    Json reported_status;
    std::set<kube::Event> posted_events;
    Handle outage;
  };

  void OnPod(const RunnablePod* before, const RunnablePod* after);
  Future<Result<void>> Sync(const kube::Key& key);
  std::optional<kube::Request> SyncPod(const RunnablePod& pod, PodRecord& record);
  void StartWorker(const RunnablePod& pod, PodRecord& record);
  static void DropWorker(PodRecord& record);
  int NextAddress();

  Env env_;
  kube::Api& api_;
  kube::Informer<RunnablePod>& pods_;
  ContainerRuntime& containers_;
  ContainerSetup setup_;
  kube::EventRecorder events_;
  std::map<kube::Key, PodRecord> records_;
  std::set<std::string> stopped_;
  std::set<std::string> restored_ips_;
  int last_address_ = 0;
  kube::WorkQueue queue_;
  Handle changes_;
};

}  // namespace scrim::fakes
