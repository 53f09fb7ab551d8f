#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/task_group.h"
#include "fakes/cluster/cluster.h"
#include "fakes/kube/faulty_api.h"
#include "scenarios/engine/control_plane.h"
#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/scenario.h"
#include "scenarios/engine/trace.h"

namespace scrim::scenarios {

/// Starts and ends the faults of a simulation.
class FaultInjector : Pinned {
 public:
  /// All of these outlive the injector.
  struct Targets {
    Env env;
    fakes::Cluster& cluster;
    ControlPlane& control_plane;
    const Proxies& proxies;
    fakes::ApiFaults& api;
    fakes::ApiFaults& user_api;
    const app::ControllerOptions& options;
  };

  FaultInjector(const Targets& targets, Trace& trace)
      : on_(targets), trace_(trace), timers_(targets.env.runtime) {}

  /// Fails if the target does not exist.
  Result<void> Inject(const Fault& fault);
  void EndAll();

  /// By more than the network's delay.
  bool CachesMayLag() const { return cache_faults_ > 0 || now() < caches_lag_until_; }
  bool ControllerDisturbed() const { return controller_faults_ > 0 || now() < disturbed_until_; }
  bool TwoMayLead() const { return now() < two_lead_until_; }

 private:
  struct NodeFault {
    int count = 0;
    Task end;
  };

  Time now() const { return on_.env.runtime.Now(); }
  fakes::ObjectStore& store() const { return on_.cluster.server.store(); }
  Result<void> CheckTarget(const Fault& fault) const;
  void AwaitWrites(const Fault& fault);

  /// Each starts a fault, and returns what ends it.
  Result<Task> Start(const Fault& fault);
  Result<Task> CrashInPod(const Fault& fault);
  Task RestartStale(const std::string& target);
  Task MergeEvents();
  Task SplitLead();
  Task Raise(std::vector<int*> counts);
  Task Afflict(Fault::Kind kind, const std::string& node);
  Task Repeat(Task blow);
  void End(std::uint64_t fault);

  Targets on_;
  Trace& trace_;
  int cache_faults_ = 0;  // Those that hold watches up.
  Time caches_lag_until_;
  int controller_faults_ = 0;  // Those that may keep the leader from acting.
  Time disturbed_until_;
  Time two_lead_until_;
  std::map<std::pair<Fault::Kind, std::string>, NodeFault> node_faults_;
  std::map<std::uint64_t, Task> active_;
  std::map<std::uint64_t, Handle> awaiting_writes_;
  std::uint64_t next_id_ = 0;
  TaskGroup timers_;
};

}  // namespace scrim::scenarios
