#pragma once

#include "fleet/set_servers.h"
#include "model/fleet.h"

namespace scrim::fleet {

using ServerList = std::vector<const model::GameServer*>;

/// How many Ready and Allocated servers each node has, of any fleet.
using NodeLoads = std::map<std::string, int>;

/// For each node that is down, from when its idle servers are replaced.
using ReplacementTimes = std::map<std::string, Time>;

struct Cordon {
  Time seen_at;
  Strings taints;  // Of model::kDrainTaints.
};

/// By the node's name.
using Cordons = std::map<std::string, Cordon>;

/// A GameServerSet and its servers.
struct SetSnapshot {
  const model::GameServerSet* set = nullptr;
  const SetServers* servers = nullptr;
  /// By uid: when each failed server may be replaced.
  std::map<std::string, Time> replace_at;
  std::optional<model::ReplicaFailure> failure;  // Why the servers in backoff failed.
  bool in_backoff = false;
  ReplacementTimes down_nodes;
  std::optional<model::BuildFailure> build_failure;
  std::optional<Time> trial_end;  // When that is over, unless servers fail again.
};

/// The whole input of one plan: a Fleet with its sets, or one set that has no Fleet. The Fleet and
/// the sets are not being deleted; servers may be.
struct FleetSnapshot {
  const model::Fleet* fleet = nullptr;
  std::vector<SetSnapshot> sets;
  const NodeLoads* loads = nullptr;
  const Cordons* cordons = nullptr;
  Time now;
  std::int64_t allocations = 0;   // For the Fleet's status.
  int max_server_creations = 64;  // In this pass.
  bool may_create_set = true;
  std::optional<model::ReplicaFailure> create_failure;  // Why the last creation was rejected.
};

}  // namespace scrim::fleet
