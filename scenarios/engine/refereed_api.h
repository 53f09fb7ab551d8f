#pragma once

#include "allocation/order.h"
#include "scenarios/engine/invariants/referee.h"

namespace scrim::scenarios {

/// Shows the referee each allocation that passes through it.
class RefereedApi final : public kube::Api {
 public:
  /// The arguments outlive it.
  RefereedApi(kube::Api& api, const fakes::ObjectStore& store, Referee& referee)
      : api_(api), store_(store), referee_(referee) {}

  Handle Send(kube::Request request, ReplyCallback done) override {
    if (!request.resource.Is(allocation::kAllocations) || request.dry_run)
      return api_.Send(std::move(request), std::move(done));
    return api_.Send(request, [this, request, revision = store_.revision(),
                               done = std::move(done)](kube::Reply reply) {
      referee_.AfterAllocation({request.key.ns, request.body, revision, reply});
      done(std::move(reply));
    });
  }

  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override {
    return api_.Watch(std::move(request), std::move(callbacks));
  }

 private:
  kube::Api& api_;
  const fakes::ObjectStore& store_;
  Referee& referee_;
};

}  // namespace scrim::scenarios
