#pragma once

#include <string>
#include <vector>

#include "base/field.h"
#include "model/fleet.h"

// How a Deployment divides its replicas among its templates.
namespace scrim::fakes {

/// One template of a Deployment, which in a cluster is a ReplicaSet.
struct TemplateSet {
  std::string hash;
  Json pod_template;
  int replicas = 0;  // Wanted.
  int available = 0;
  bool has_pods = false;  // Terminating ones count too.
};

struct RolloutStrategy {
  bool recreate = false;
  bool paused = false;
  model::IntOrPercent max_surge;
  model::IntOrPercent max_unavailable;
  Duration progress_deadline{};

  int MaxSurge(int replicas) const;
  int MaxUnavailable(int replicas) const;
};

RolloutStrategy ReadRolloutStrategy(const Field& deployment_spec);

/// Follows a change of `replicas`. During a rollout, the sets keep their proportions.
void ScaleSets(const RolloutStrategy& strategy, int replicas, std::vector<TemplateSet>& sets);

/// Moves replicas to the last of `sets`, as far as the strategy allows now.
void AdvanceRollout(const RolloutStrategy& strategy, int replicas, std::vector<TemplateSet>& sets);

}  // namespace scrim::fakes
