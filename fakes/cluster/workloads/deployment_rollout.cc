#include "fakes/cluster/workloads/deployment_rollout.h"

#include <algorithm>
#include <cmath>

#include "fakes/cluster/disruption_budget.h"

namespace scrim::fakes {
namespace {

int SumOfSets(std::span<const TemplateSet> sets, int TemplateSet::*count) {
  int sum = 0;
  for (const TemplateSet& set : sets) sum += set.*count;
  return sum;
}

// Unavailable old Pods go first, since that costs no availability.
void ShrinkOldSets(int min_available, std::span<TemplateSet> sets) {
  const TemplateSet& newest = sets.back();
  const std::span<TemplateSet> old = sets.first(sets.size() - 1);
  int removable = SumOfSets(sets, &TemplateSet::replicas) - min_available -
                  std::max(newest.replicas - newest.available, 0);
  if (removable <= 0) return;
  for (TemplateSet& set : old) {
    const int removed = std::clamp(set.replicas - set.available, 0, removable);
    set.replicas -= removed;
    removable -= removed;
  }
  int spare = std::max(SumOfSets(sets, &TemplateSet::available) - min_available, 0);
  for (TemplateSet& set : old) {
    const int removed = std::min(set.replicas, spare);
    set.replicas -= removed;
    spare -= removed;
  }
}

}  // namespace

int RolloutStrategy::MaxSurge(int replicas) const {
  return recreate
             ? 0
             : static_cast<int>(std::min<std::int64_t>(max_surge.RoundedUp(replicas), 1 << 20));
}

int RolloutStrategy::MaxUnavailable(int replicas) const {
  if (recreate) return 0;
  const std::int64_t given = max_unavailable.RoundedDown(replicas);
  return static_cast<int>(
      std::min<std::int64_t>(given == 0 && MaxSurge(replicas) == 0 ? 1 : given, replicas));
}

RolloutStrategy ReadRolloutStrategy(const Field& deployment_spec) {
  const Field strategy = deployment_spec["strategy"];
  return {strategy["type"].String() == "Recreate", deployment_spec["paused"].Bool(),
          ReadCountOrPercent(strategy["rollingUpdate"]["maxSurge"], {25, true}),
          ReadCountOrPercent(strategy["rollingUpdate"]["maxUnavailable"], {25, true}),
          1s * deployment_spec["progressDeadlineSeconds"].Int(600)};
}

void ScaleSets(const RolloutStrategy& strategy, int replicas, std::vector<TemplateSet>& sets) {
  std::vector<TemplateSet*> active;
  for (TemplateSet& set : sets) {
    if (set.replicas > 0) active.push_back(&set);
  }
  if (active.empty() && !sets.empty()) active.push_back(&sets.back());
  if (active.size() == 1) active[0]->replicas = replicas;
  if (active.size() <= 1) return;
  const int allowed = replicas > 0 ? replicas + strategy.MaxSurge(replicas) : 0;
  const double factor = static_cast<double>(allowed) / SumOfSets(sets, &TemplateSet::replicas);
  for (TemplateSet* set : active)
    set->replicas = static_cast<int>(std::lround(set->replicas * factor));
  TemplateSet& largest = **std::ranges::max_element(active, {}, &TemplateSet::replicas);
  largest.replicas =
      std::max(largest.replicas + allowed - SumOfSets(sets, &TemplateSet::replicas), 0);
}

void AdvanceRollout(const RolloutStrategy& strategy, int replicas, std::vector<TemplateSet>& sets) {
  TemplateSet& newest = sets.back();
  const std::span<TemplateSet> old = std::span(sets).first(sets.size() - 1);
  if (strategy.recreate) {
    for (TemplateSet& set : old) set.replicas = 0;
    if (std::ranges::none_of(old, &TemplateSet::has_pods)) newest.replicas = replicas;
    return;
  }
  const auto grow = [&] {
    const int room =
        replicas + strategy.MaxSurge(replicas) - SumOfSets(sets, &TemplateSet::replicas);
    newest.replicas = std::min(newest.replicas + std::max(room, 0), replicas);
  };
  grow();
  ShrinkOldSets(replicas - strategy.MaxUnavailable(replicas), sets);
  grow();
}

}  // namespace scrim::fakes
