#pragma once

#include "fleet/family.h"

namespace scrim::fleet {

/// How long a server in Error keeps its place, so that a refused Pod is not asked for in a loop.
inline constexpr Duration kErrorHold = 30s;

/// A Ready server that lasts this long has shown that its build works.
inline constexpr Duration kProbation = 1min;

/// The servers of one set, by what can be done with them.
struct Roll {
  const Member* member = nullptr;
  Servers busy;
  Servers idle;
  Servers broken;         // Unhealthy or in Error, and due to be deleted.
  Servers on_down_nodes;  // Idle ones that are due to be replaced.
  int ready = 0;          // Of the other idle ones.
  int fresh = 0;          // Of those, never allocated.
  int on_probation = 0;   // Of the same, too young to be relied on in a set that backs off.
  int blocked = 0;        // Places of failed servers that may not be filled yet.
  std::optional<Time> changes_at;  // When time alone next changes any of this.

  int live() const { return static_cast<int>(busy.size() + idle.size()); }
  int healthy() const { return static_cast<int>(busy.size()) + ready; }
  int places() const { return live() + blocked; }
};

Roll CallRoll(const Member& member, Time now);

}  // namespace scrim::fleet
