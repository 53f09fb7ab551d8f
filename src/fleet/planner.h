#pragma once

#include "fleet/fleet_snapshot.h"

namespace scrim::fleet {

/// At most this many of a set's servers are removed or labelled in one pass.
inline constexpr std::size_t kMaxChanges = 64;

/// A set creates no servers while this many of its servers are not Ready yet.
inline constexpr int kMaxStarting = 5000;

struct SetPlan {
  const model::GameServerSet* set = nullptr;
  bool active = false;  // Whether it has its Fleet's template.
  int replicas = 0;
  bool remove = false;
  int create = 0;
  ServerList to_shut_down;   // Idle servers to shut down.
  ServerList on_down_nodes;  // Idle servers to mark Unhealthy.
  ServerList to_delete;      // Unhealthy and Error servers.
  ServerList overflow;       // Allocated servers to mark as beyond the replicas.
  model::ReplicaStatus status;
};

struct FleetPlan {
  /// The replicas of a set that is to be made from the Fleet's template.
  std::optional<int> new_set_replicas;
  std::vector<SetPlan> sets;
  model::ReplicaStatus status;  // Of the Fleet.
  std::optional<Time> requeue_at;
};

/// Plans the next pass. The plan never removes a busy server, keeps the live servers within
/// replicas plus surge, and in a rolling update keeps MinReadyReplicas of them Ready.
FleetPlan PlanFleet(const FleetSnapshot& snapshot);

/// How many Ready servers a rolling update must leave, while `busy` others are in use.
int MinReadyReplicas(const model::Fleet& fleet, int busy);

}  // namespace scrim::fleet
