#pragma once

#include "fleet/family.h"

namespace scrim::fleet {

/// How long a server in Error keeps its place, so that a refused Pod is not asked for in a loop.
inline constexpr Duration kErrorHold = 30s;

/// The servers of one set, by what can be done with them.
struct Roll {
  const Member* member = nullptr;
  Servers busy;
  Servers idle;
  Servers broken;                    // Unhealthy or in Error, and due to be deleted.
  int ready = 0;                     // Of the idle ones.
  int fresh = 0;                     // Of those, never allocated.
  int blocked = 0;                   // Places of failed servers that may not be filled yet.
  std::optional<Time> unblocked_at;  // When the first of them may.

  int live() const { return static_cast<int>(busy.size() + idle.size()); }
  int healthy() const { return static_cast<int>(busy.size()) + ready; }
  int places() const { return live() + blocked; }
};

Roll CallRoll(const Member& member, Time now);

}  // namespace scrim::fleet
