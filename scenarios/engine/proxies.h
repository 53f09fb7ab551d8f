#pragma once

#include "scenarios/engine/invariants/referee.h"
#include "scenarios/engine/trace.h"

namespace scrim::scenarios {

/// The proxies of a world, one for each variant of xDS, with their pushes traced and refereed.
class WatchedProxies : Pinned {
 public:
  WatchedProxies(Runtime& runtime, const fakes::FakeProxy::Dial& dial, Trace& trace,
                 Referee& referee);

  const Proxies& all() const { return proxies_; }
  std::uint64_t changes() const;

 private:
  Proxies proxies_;
  std::vector<Handle> subscriptions_;
};

}  // namespace scrim::scenarios
