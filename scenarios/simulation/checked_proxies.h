#pragma once

#include "scenarios/simulation/invariants/invariant_checker.h"
#include "scenarios/simulation/trace.h"

namespace scrim::scenarios {

/// One proxy for each variant of xDS. Each push is traced and checked against the invariants.
class CheckedProxies : NonCopyable {
 public:
  CheckedProxies(Runtime& runtime, const fakes::FakeProxy::Dial& dial, Trace& trace,
                 InvariantChecker& checker);

  const Proxies& all() const { return proxies_; }
  std::uint64_t change_count() const;

 private:
  Proxies proxies_;
  std::vector<Handle> subscriptions_;
};

}  // namespace scrim::scenarios
