#pragma once

#include "allocation/allocation_attempt.h"
#include "model/feature_gates.h"

namespace scrim::allocation {

/// Allocates GameServers. Any number of replicas may run.
class Allocator : NonCopyable {
 public:
  /// Requests beyond this many at once get 429, which leaves connections for the webhooks.
  static constexpr std::size_t kMaxPending = 500;

  /// The arguments outlive it.
  Allocator(Env env, kube::Api& api, const model::FeatureGates& gates)
      : env_(env), api_(api), gates_(gates) {}

  /// Call it before any request. The caches outlive the Allocator.
  void Start(kube::Informer<model::GameServer>& servers, kube::Informer<model::Node>& nodes);

  /// Refuses new requests, and those that wait for a server. `done` runs later, when every accepted
  /// request is answered.
  void Drain(Task done);

  /// Once the Future is dropped, no write is started. One that was sent may still take a server.
  Future<apiserver::ApiResult<AllocationResult>> Allocate(AllocationRequest request);

 private:
  void RecordMetrics(model::Scheduling scheduling,
                     const apiserver::ApiResult<AllocationResult>& result, Time started);
  void Remove(std::uint64_t id);
  void CheckDrained();

  Env env_;
  kube::Api& api_;
  const model::FeatureGates& gates_;
  std::unique_ptr<AllocationAttempt::SharedContext> context_;
  std::map<std::uint64_t, AllocationAttempt> attempts_;
  std::uint64_t next_id_ = 0;
  Task on_drained_;
  Timer drained_;
  std::shared_ptr<Allocator*> self_ =
      std::make_shared<Allocator*>(this);  // A Future may outlive it.
};

}  // namespace scrim::allocation
