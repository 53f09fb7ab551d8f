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
  // For the RolloutRecord of the active set.
  std::optional<model::BuildFailure> build_failure;
  std::optional<Time> previous_until;  // If it is to change.
};

struct FleetPlan {
  /// The replicas of a set that is to be made from the Fleet's template.
  std::optional<int> new_set_replicas;
  std::string previous_template;  // For that set's RolloutRecord.
  Json template_to_restore;       // Of an old set that is to be made again, or null.
  std::vector<SetPlan> sets;
  model::ReplicaStatus status;  // Of the Fleet.
  std::optional<Time> requeue_at;
};

/// Plans the next pass. The plan never removes a busy server, keeps the live servers within
/// replicas plus surge, and in a rolling update keeps MinReadyReplicas of them Ready. A held
/// rollout is a rolling update back to an old set.
FleetPlan PlanFleet(const FleetSnapshot& snapshot);

}  // namespace scrim::fleet
