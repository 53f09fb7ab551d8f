#pragma once

#include <deque>
#include <memory>

#include "base/runtime.h"
#include "fakes/cluster/container_runtime.h"

namespace scrim::fakes {

/// Runs one Pod's containers as a kubelet does: probes them, restarts them by the Pod's policy, and
/// ends native sidecars last.
class PodWorker : Pinned {
 public:
  /// `on_change` runs whenever Status may have changed, and must not destroy the worker.
  PodWorker(Runtime& runtime, const RunnablePod& pod, std::unique_ptr<Sandbox> sandbox,
            Task on_change);

  /// Ends the containers, by force after `grace`.
  void Stop(Duration grace);

  /// Kills a container, and keeps it from restarting until the Handle is dropped.
  Result<Handle> Crash(const std::string& container);

  /// The same for all, as when the node dies.
  Handle CrashAll();

  /// Whether no container runs or will run again.
  bool finished() const;

  /// A merge patch for the Pod's status.
  Json Status() const;

  Sandbox& sandbox() { return *sandbox_; }

 private:
  struct Slot {
    Container spec;
    std::unique_ptr<RunningContainer> process;
    bool terminating = false;
    int failed_probes = 0;
    int quick_exits = 0;
    Time started;
    int holds = 0;
    Timer timer;  // For its next probe, its SIGKILL or its restart.
  };

  void Start(Slot& slot, bool resumed);
  void ProbeIn(Slot& slot, Duration delay);
  void Terminate(Slot& slot, Duration grace);
  void OnExit(Slot& slot, int code);
  void RestartLater(Slot& slot);
  void EndSidecarsIfAlone();
  bool WillRestart(const Slot& slot) const;
  Handle Hold(std::vector<Slot*> slots);

  Runtime& runtime_;
  std::string uid_;
  model::RestartPolicy policy_;
  Duration grace_;
  std::unique_ptr<Sandbox> sandbox_;
  Task on_change_;
  std::deque<Slot> slots_;
  std::optional<Time> deadline_;  // Set once the Pod is ending.
  std::shared_ptr<PodWorker*> alive_ = std::make_shared<PodWorker*>(this);
};

}  // namespace scrim::fakes
