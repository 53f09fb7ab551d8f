#pragma once

#include "allocation/allocation_request.h"
#include "scenarios/simulation/invariants/invariant_checker.h"

namespace scrim::scenarios {

/// Wraps an Api, and passes each answered allocation to the InvariantChecker.
class AllocationCheckingApi final : public kube::Api {
 public:
  /// The arguments outlive it.
  AllocationCheckingApi(kube::Api& api, const fakes::ObjectStore& store, InvariantChecker& checker)
      : api_(api), store_(store), invariant_checker_(checker) {}

  Handle Send(kube::Request request, ReplyCallback done) override {
    if (!request.resource.Is(allocation::kAllocations) || request.dry_run)
      return api_.Send(std::move(request), std::move(done));
    return api_.Send(request, [this, request, revision = store_.revision(),
                               done = std::move(done)](kube::Reply reply) {
      invariant_checker_.AfterAllocation({request.key.ns, request.body, revision, reply});
      done(std::move(reply));
    });
  }

  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override {
    return api_.Watch(std::move(request), std::move(callbacks));
  }

 private:
  kube::Api& api_;
  const fakes::ObjectStore& store_;
  InvariantChecker& invariant_checker_;
};

}  // namespace scrim::scenarios
