#pragma once

#include "fleet/fleet_cache.h"
#include "kube/event.h"
#include "kube/work_queue.h"

namespace scrim::fleet {

/// Runs one pass for one Fleet or standalone set: plans, checks that the cache shows every object
/// created so far, and writes. A creation has no precondition, so only that check keeps it from
/// being repeated.
class Reconciler : NonCopyable {
 public:
  /// `requeue` asks for another pass. The arguments outlive the Reconciler.
  Reconciler(Env env, kube::Api& api, FleetCache& cache,
             std::function<void(const FleetOrSetKey&)> requeue)
      : env_(env),
        api_(api),
        cache_(cache),
        requeue_(std::move(requeue)),
        events_(env, api, "fleet-controller") {}

  /// A job for a queue.
  Future<Result<void>> Reconcile(const FleetOrSetKey& root);

  /// Relists each root before its next write, since another leader may have written.
  void RequireRelist();

 private:
  class Pass;

  /// An object that exists, and that our cache has yet to show.
  struct AwaitedVersion {
    kube::Resource resource;
    std::string version;
  };

  struct ReconcileState {
    bool needs_relist = true;  // Objects may exist that the cache does not show.
    std::map<std::string, AwaitedVersion> awaited;  // The latest of each resource.
    Time awaited_since;
    int set_attempt = 0;
    std::string conflicting_set_name;  // The last set name whose creation got a conflict.
    std::optional<model::ReplicaFailure> create_failure;
    bool set_rejected = false;  // Whether `create_failure` is about a set or a server.
    Time retry_at;
    Backoff backoff{2s, 2min};
    Timer requeue_timer;
  };

  Env env_;
  kube::Api& api_;
  FleetCache& cache_;
  std::function<void(const FleetOrSetKey&)> requeue_;
  kube::EventRecorder events_;
  std::map<FleetOrSetKey, ReconcileState> states_;
};

}  // namespace scrim::fleet
