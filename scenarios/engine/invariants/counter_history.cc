#include "scenarios/engine/invariants/counter_history.h"

#include "scenarios/engine/invariants/allocation_request.h"

namespace scrim::scenarios {

void CounterHistory::NoteUpdate(const Json& update, const Json& counter) {
  updates_.push_back(update);
  NoteOthersWrite(counter);
}

bool CounterHistory::NoteSidecarWrite(const Json& before, const Json& after) {
  done_ = Explain(before, after);
  NoteOthersWrite(after);
  return !done_.empty();
}

void CounterHistory::NoteOthersWrite(const Json& counter) {
  done_.merge(Explain(counter, counter));
}

std::set<std::size_t> CounterHistory::Explain(const Json& before, const Json& after) const {
  __extension__ using Wide = __int128;
  std::set<std::size_t> explained;
  for (const std::size_t first : done_) {
    Wide count = AmountAt(before, {"count"});
    Wide capacity = AmountAt(before, {"capacity"});
    bool cut = false;  // A lower capacity cuts the count as the game saw it, which we do not know.
    for (std::size_t i = first; i < updates_.size(); ++i) {
      const Json& update = updates_[i];
      if (!At(update, {"capacity"}).is_null()) {
        cut |= AmountAt(update, {"capacity"}) < capacity;
        capacity = AmountAt(update, {"capacity"});
      }
      if (!At(update, {"count"}).is_null()) {
        count = AmountAt(update, {"count"});
        cut = false;
      }
      count += AmountAt(update, {"countDiff"});
      if (capacity == AmountAt(after, {"capacity"}) &&
          (cut || std::clamp<Wide>(count, 0, capacity) == AmountAt(after, {"count"})))
        explained.insert(i + 1);
    }
  }
  return explained;
}

}  // namespace scrim::scenarios
