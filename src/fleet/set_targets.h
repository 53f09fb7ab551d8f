#pragma once

#include <span>

#include "fleet/servers_by_state.h"

// Divides a Fleet's replicas among its sets.
namespace scrim::fleet {

/// What a set should have.
struct SetTarget {
  ServersByState by_state;
  int replicas = 0;
  int idle = 0;          // How many idle servers it may keep, without `surge`.
  ServerList to_move;    // Idle servers that are to leave their cordoned nodes.
  int not_replaced = 0;  // How many of those stay, for lack of Ready servers elsewhere.
  int surge = 0;         // How many servers it may have beyond `replicas`, to replace those.

  int busy() const { return by_state.busy; }
  const SetSnapshot& set_snapshot() const { return *by_state.set_snapshot; }
  const model::GameServerSet& set() const { return *set_snapshot().set; }

  void SetReplicas(int total) {
    replicas = total;
    idle = std::max(0, total - busy());
  }
};

/// Each set with the replicas that it has. The one with the Fleet's template is first, if there is
/// one, and then the old ones, the healthiest first.
std::vector<SetTarget> SortedTargets(const FleetSnapshot& snapshot);

/// Moves the Fleet towards the first of `targets`. The set `on_trial`, if there is one, keeps a few
/// servers. Returns when time alone next changes the result.
std::optional<Time> DivideReplicas(const FleetSnapshot& snapshot, std::span<SetTarget> targets,
                                   const model::GameServerSet* on_trial);

/// The most live servers in a rollout.
std::int64_t MaxLiveServers(const model::Fleet& fleet);

/// How many Ready servers a rolling update must leave, while `busy` others are in use.
int MinReadyReplicas(const model::Fleet& fleet, int busy);

}  // namespace scrim::fleet
