#include "scenarios/simulation/invariants/counter_history.h"

#include "scenarios/simulation/invariants/allocation_selectors.h"

namespace scrim::scenarios {

void CounterHistory::RecordUpdate(const Json& update, const Json& counter) {
  updates_.push_back(update);
  RecordOtherWrite(counter);
}

bool CounterHistory::RecordSidecarWrite(const Json& before, const Json& after) {
  possible_applied_counts_ = AppliedCountsExplaining(before, after);
  RecordOtherWrite(after);
  return !possible_applied_counts_.empty();
}

void CounterHistory::RecordOtherWrite(const Json& counter) {
  possible_applied_counts_.merge(AppliedCountsExplaining(counter, counter));
}

std::set<std::size_t> CounterHistory::AppliedCountsExplaining(const Json& before,
                                                              const Json& after) const {
  __extension__ using Int128 = __int128;
  std::set<std::size_t> applied_counts;
  for (const std::size_t first : possible_applied_counts_) {
    Int128 count = IntegerAt(before, {"count"});
    Int128 capacity = IntegerAt(before, {"capacity"});
    // Lowering the capacity truncates the count that the game saw, which is unknown here.
    bool truncated = false;
    for (std::size_t i = first; i < updates_.size(); ++i) {
      const Json& update = updates_[i];
      if (!At(update, {"capacity"}).is_null()) {
        truncated |= IntegerAt(update, {"capacity"}) < capacity;
        capacity = IntegerAt(update, {"capacity"});
      }
      if (!At(update, {"count"}).is_null()) {
        count = IntegerAt(update, {"count"});
        truncated = false;
      }
      count += IntegerAt(update, {"countDiff"});
      if (capacity == IntegerAt(after, {"capacity"}) &&
          (truncated || std::clamp<Int128>(count, 0, capacity) == IntegerAt(after, {"count"})))
        applied_counts.insert(i + 1);
    }
  }
  return applied_counts;
}

}  // namespace scrim::scenarios
