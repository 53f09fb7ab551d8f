#pragma once

#include "fleet/family.h"

namespace scrim::fleet {

/// At most this many of a set's servers are removed or labelled in one pass.
inline constexpr std::size_t kMaxChanges = 64;

/// A set makes no more while this many of its servers are not Ready yet.
inline constexpr int kMaxStarting = 5000;

struct SetPlan {
  const model::GameServerSet* set = nullptr;
  bool active = false;  // Whether it has its Fleet's template.
  int replicas = 0;
  bool remove = false;
  int create = 0;
  Servers dismiss;        // Idle ones, to be shut down.
  Servers on_down_nodes;  // Idle ones, to be made Unhealthy.
  Servers discard;        // Broken ones, to be deleted.
  Servers overflow;       // Allocated ones, to be marked as beyond the replicas.
  model::Headcount status;
};

struct Plan {
  /// The replicas of a set that is to be made from the Fleet's template.
  std::optional<int> new_set;
  std::vector<SetPlan> sets;
  model::Headcount status;  // Of the Fleet.
  std::optional<Time> review_at;
};

/// The next pass for a family. It never removes a busy server, keeps the live ones within replicas
/// and surge, and in a rolling update keeps ReadyFloor of them Ready.
Plan PlanFamily(const Family& family);

/// How many Ready servers a rolling update must leave, while `busy` others are in use.
int ReadyFloor(const model::Fleet& fleet, int busy);

}  // namespace scrim::fleet
