#pragma once

#include "model/metadata_patch.h"
#include "model/priority.h"

namespace scrim::model {

inline const kube::Resource kFleets{"agones.dev", "v1", "fleets", "Fleet"};
inline const kube::Resource kGameServerSets{"agones.dev", "v1", "gameserversets", "GameServerSet"};

// Scrim only: on a Fleet, "false" turns the behaviour off.
inline constexpr const char* kLeaveCordonedNodesAnnotation = "scrim.dev/leave-cordoned-nodes";
inline constexpr const char* kHoldFailingRolloutAnnotation = "scrim.dev/hold-failing-rollout";

// Scrim only: on a GameServerSet, its RolloutRecord.
inline constexpr const char* kFailingAnnotation = "scrim.dev/failing-because";
inline constexpr const char* kTrialAnnotation = "scrim.dev/trial-period";
inline constexpr const char* kPreviousTemplateAnnotation = "scrim.dev/previous-template";
inline constexpr const char* kPreviousUntilAnnotation = "scrim.dev/previous-template-until";

/// The type of the condition that ReplicaStatus::rollout_held is the message of.
inline constexpr const char* kRolloutHeldCondition = "RolloutHeld";

struct IntOrPercent {
  std::int64_t value = 0;
  bool percent = false;

  std::int64_t RoundedUp(std::int64_t total) const {
    return percent ? (total * value + 99) / 100 : value;
  }
  std::int64_t RoundedDown(std::int64_t total) const {
    return percent ? total * value / 100 : value;
  }
};

/// Accepts a number of at least 1, or a percentage from 1% to 99%.
IntOrPercent ReadIntOrPercent(const Field& field, IntOrPercent fallback);

/// One counter or list, summed over servers.
struct AggregatedCount {
  std::int64_t count = 0;
  std::int64_t capacity = 0;
  std::int64_t allocated_count = 0;
  std::int64_t allocated_capacity = 0;

  bool operator==(const AggregatedCount&) const = default;
};

/// Why servers are missing.
struct ReplicaFailure {
  std::string reason;
  std::string message;

  bool operator==(const ReplicaFailure&) const = default;
};

/// The status of a Fleet or GameServerSet.
struct ReplicaStatus {
  int replicas = 0;  // Excludes servers that are Shutdown or being deleted.
  int ready = 0;
  int reserved = 0;
  int allocated = 0;
  int shutdown = 0;  // Only a GameServerSet reports it.
  std::map<std::string, AggregatedCount> counters;
  std::map<std::string, AggregatedCount> lists;
  std::optional<AggregatedCount> players;
  std::optional<ReplicaFailure> failure;
  // Only a Fleet reports these two.
  std::int64_t allocations = 0;  // How often its servers have become Allocated.
  std::optional<std::string> rollout_held;

  bool operator==(const ReplicaStatus&) const = default;
};

/// The spec fields that a Fleet copies to its GameServerSet.
struct SharedSpec {
  Json server_template;             // As it was written.
  std::uint64_t template_hash = 0;  // Equal for equivalent templates.
  Counters counters;                // Of that template.
  Lists lists;
  Scheduling scheduling = Scheduling::kPacked;
  Priorities priorities;
  MetadataPatch allocation_overflow;
  Strings ignored_drain_taints;  // Those of kDrainTaints that do not keep its Pods off a node.
};

/// Says that a set's servers keep failing after Ready.
struct BuildFailure {
  std::string why;
  Duration trial_period{};  // How long its servers must hold up for that to be over.

  bool operator==(const BuildFailure&) const = default;
};

/// What the next leader must know of the rollout to a set.
struct RolloutRecord {
  std::optional<BuildFailure> failure;  // While it holds the rollout.
  std::string previous_template;        // As JSON text: the one that the set replaces.
  std::optional<Time> previous_until;   // Until when the Fleet may go back to that template.
};

struct GameServerSet {
  kube::Meta meta;
  std::optional<Time> created;
  std::optional<kube::Owner> fleet;
  std::string fleet_label;
  int replicas = 0;
  SharedSpec shared_spec;
  std::optional<ReplicaStatus> status;
  RolloutRecord rollout;
};

struct Fleet {
  kube::Meta meta;
  int replicas = 0;
  SharedSpec shared_spec;
  bool recreate_strategy = false;  // False means RollingUpdate.
  IntOrPercent max_surge{25, true};
  IntOrPercent max_unavailable{25, true};
  std::optional<ReplicaStatus> status;
  bool leaves_cordoned_nodes = true;
  bool holds_failing_rollout = true;
  Json labels;
  Json annotations;
};

/// Equal for equivalent templates.
std::uint64_t TemplateHash(const Json& server_template);

GameServerSet ReadGameServerSet(const Field& object);
Fleet ReadFleet(const Field& object);

}  // namespace scrim::model
