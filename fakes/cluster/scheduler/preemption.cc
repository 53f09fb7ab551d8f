#include "fakes/cluster/scheduler/preemption.h"

#include <algorithm>

#include "fakes/cluster/scheduler/filters.h"

namespace scrim::fakes {
namespace {

using PlacedPod = Snapshot::PlacedPod;
using BudgetAllowances = std::vector<std::pair<const DisruptionBudget*, std::int64_t>>;

int PriorityOf(const PlacedPod& placed) { return placed.pod->constraints->priority; }

/// The higher priority first, and then the older.
std::pair<std::int64_t, std::uint64_t> ImportanceOrder(const PlacedPod& placed) {
  return {-std::int64_t{PriorityOf(placed)}, placed.sequence};
}

/// Takes the Pod out of the allowances of its budgets.
bool ViolatesBudget(const RunnablePod& pod, BudgetAllowances& allowances) {
  bool violates = IsUnderGameBudget(pod);
  for (auto& [budget, allowed] : allowances) {
    if (!budget->Covers(pod)) continue;
    --allowed;
    violates = violates || allowed < 0;
  }
  return violates;
}

/// Removes all Pods of a lower priority, and then spares as many as still leave room.
std::optional<Preemption> SelectVictims(Snapshot& snapshot, const RunnablePod& pod,
                                        const NodeInfo& node, BudgetAllowances allowances) {
  std::vector<PlacedPod> lower;
  for (const std::uint64_t sequence : node.pods) {
    const PlacedPod& placed = snapshot.pods().at(sequence);
    if (PriorityOf(placed) < pod.constraints->priority) lower.push_back(placed);
  }
  if (lower.empty()) return std::nullopt;
  std::ranges::sort(lower, {}, ImportanceOrder);
  std::vector<std::pair<bool, PlacedPod>> candidates;  // With whether ending it violates a budget.
  for (const PlacedPod& placed : lower) {
    candidates.emplace_back(ViolatesBudget(*placed.pod, allowances), placed);
    snapshot.Remove(placed.pod->meta.key);
  }
  std::ranges::stable_partition(candidates, [](const auto& candidate) { return candidate.first; });
  const auto fits = [&] { return Filters(snapshot, pod).Pass(node); };
  const bool helps = fits();
  Preemption preemption{node.node->meta.key.name};
  for (const auto& [violates, placed] : candidates) {
    snapshot.Restore(placed);
    if (!helps || fits()) continue;
    snapshot.Remove(placed.pod->meta.key);
    preemption.victims.push_back(placed);
    preemption.budget_violations += violates ? 1 : 0;
  }
  for (const PlacedPod& victim : preemption.victims) snapshot.Restore(victim);
  if (preemption.victims.empty()) return std::nullopt;
  return preemption;
}

/// Less is better.
auto HarmOf(const Preemption& preemption) {
  const PlacedPod& top = *std::ranges::min_element(preemption.victims, {}, ImportanceOrder);
  std::int64_t sum = 0;
  // Shifted above 0, so that a further victim never lowers the sum.
  for (const PlacedPod& victim : preemption.victims)
    sum += PriorityOf(victim) + (std::int64_t{1} << 31);
  return std::tuple(preemption.budget_violations, PriorityOf(top), sum, preemption.victims.size(),
                    -static_cast<std::int64_t>(top.sequence));
}

}  // namespace

std::optional<Preemption> DefaultPreemption(Snapshot& snapshot, const RunnablePod& pod,
                                            const std::vector<const DisruptionBudget*>& budgets) {
  BudgetAllowances allowances;
  const auto all_pods = std::views::transform(
      snapshot.pods(), [](const auto& entry) { return entry.second.pod.get(); });
  for (const DisruptionBudget* budget : budgets)
    allowances.emplace_back(budget, budget->AllowedDisruptions(all_pods));

  const std::size_t enough = std::max<std::size_t>(100, snapshot.Nodes().size() / 10);
  const Filters filters(snapshot, pod);
  std::size_t found = 0;
  std::optional<Preemption> best;
  for (const NodeInfo* node : snapshot.Nodes()) {
    if (found >= enough && best && best->budget_violations == 0) break;
    if (filters.IsRuledOut(*node)) continue;
    std::optional<Preemption> option = SelectVictims(snapshot, pod, *node, allowances);
    if (!option) continue;
    ++found;
    if (!best || HarmOf(*option) < HarmOf(*best)) best = std::move(option);
  }
  return best;
}

}  // namespace scrim::fakes
