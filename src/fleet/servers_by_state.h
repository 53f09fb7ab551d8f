#pragma once

#include "fleet/fleet_snapshot.h"

namespace scrim::fleet {

/// How long a server in Error is not replaced, so that a rejected Pod is not requested in a loop.
inline constexpr Duration kErrorReplacementDelay = 30s;

/// A Ready server that lasts this long has shown that its build works.
inline constexpr Duration kMinStableAge = 1min;

/// The servers of one set, by what can be done with them.
struct ServersByState {
  const SetSnapshot* set_snapshot = nullptr;
  int busy = 0;
  int idle = 0;
  ServerList failed;         // Unhealthy or in Error, and due to be deleted.
  ServerList on_down_nodes;  // Idle servers that are due to be replaced.
  int ready = 0;             // Ready servers that are not in `on_down_nodes`.
  int never_allocated = 0;   // The part of `ready` that was never allocated.
  int not_yet_stable = 0;  // The part of that younger than kMinStableAge, if the set is in backoff.
  int blocked = 0;         // Failed servers that may not be replaced yet.
  std::optional<Time> changes_at;  // When time alone next changes any of this.

  int live() const { return busy + idle; }
  int healthy() const { return busy + ready; }
  int occupied() const { return live() + blocked; }
};

ServersByState GroupByState(const SetSnapshot& set_snapshot, Time now);

}  // namespace scrim::fleet
