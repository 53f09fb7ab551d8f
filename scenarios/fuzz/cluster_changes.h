#pragma once

#include <map>

#include "scenarios/engine/scenario.h"
#include "scenarios/fuzz/random.h"

namespace scrim::scenarios {

inline const Strings kChangeKinds{"endpoints", "zones", "scale", "rollouts"};

/// A step that changes or disturbs the cluster, and how long a sound cluster needs to recover.
struct Disturbance {
  Json step;
  Duration recovery{};
  Json undo;  // A step that must follow soon, or null.
};

/// The everyday changes that a scenario's manifests leave open. No change depends on an earlier
/// one, so that any of them can be left out when a failure is shrunk.
class ClusterChanges {
 public:
  /// `kinds` are some of kChangeKinds.
  ClusterChanges(const Scenario& scenario, const Strings& kinds);

  bool empty() const { return by_kind_.empty(); }

  /// There must be some.
  Disturbance Choose(Random& random) const;

  /// How long a Pod of the scenario may take to be replaced.
  Duration pod_recovery() const { return pod_recovery_; }

 private:
  using Objects = std::vector<Json>;

  void AddPodChanges(const Json& service, const Objects& objects);
  void AddEndpointChanges(const Json& service, const Objects& objects);
  void AddZoneChanges(const Objects& nodes);
  void AddScaleChanges(const Json& workload, const Objects& objects);
  void AddRollout(const Json& workload);
  Disturbance& Add(const char* kind, Json step, int pod_replacements = 1);

  Duration pod_recovery_;
  std::map<std::string, std::vector<Disturbance>> by_kind_;
};

}  // namespace scrim::scenarios
