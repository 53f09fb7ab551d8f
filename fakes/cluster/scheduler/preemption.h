#pragma once

#include <optional>
#include <vector>

#include "fakes/cluster/disruption_budget.h"
#include "fakes/cluster/scheduler/snapshot.h"

namespace scrim::fakes {

struct Preemption {
  std::string node;
  std::vector<Snapshot::PlacedPod> victims;
  int budget_violations = 0;
};

/// kube-scheduler's DefaultPreemption: the node on which ending Pods of a lower priority makes room
/// with the least harm. It leaves the snapshot as it found it.
std::optional<Preemption> DefaultPreemption(Snapshot& snapshot, const RunnablePod& pod,
                                            const std::vector<const DisruptionBudget*>& budgets);

}  // namespace scrim::fakes
