#pragma once

#include "allocation/attempt.h"
#include "apiserver/endpoint.h"
#include "model/feature_gates.h"

namespace scrim::allocation {

/// The storage of GameServerAllocations. It stores none: creating one allocates a server, and the
/// reply says which. Any number of replicas may run.
class Allocator final : public kube::Api {
 public:
  /// More than these at once get 429, which leaves connections for the webhooks.
  static constexpr std::size_t kMaxPending = 500;

  /// The arguments outlive it.
  Allocator(Env env, kube::Api& api, const model::FeatureGates& gates)
      : env_(env), api_(api), gates_(gates) {}

  apiserver::Endpoint endpoint();

  /// Must come before any request. The caches outlive the Allocator.
  void Start(kube::Informer<model::GameServer>& servers, const kube::Informer<model::Node>& nodes);

  /// Takes no more requests. `done` runs later, when each that it has taken is answered.
  void Drain(Task done);

  /// Takes only a creation, and sees it through even if the Handle is dropped.
  Handle Send(kube::Request request, ReplyCallback done) override;
  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override;

 private:
  apiserver::Outcome<Order> Admit(const kube::Request& request) const;
  void Observe(model::Scheduling scheduling, const apiserver::Outcome<Verdict>& outcome,
               Time started);
  void CheckDrained();

  Env env_;
  kube::Api& api_;
  const model::FeatureGates& gates_;
  std::unique_ptr<Attempt::Shared> shared_;
  std::map<std::uint64_t, Attempt> attempts_;
  std::uint64_t next_id_ = 0;
  Task on_drained_;
  Timer drained_;
};

}  // namespace scrim::allocation
