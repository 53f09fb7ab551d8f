#pragma once

#include <set>
#include <vector>

#include "base/json.h"

namespace scrim::scenarios {

/// Checks that a game's acknowledged updates of one counter take effect in order, and once each.
/// One write may apply any number of updates, and an update that changes nothing cannot be seen, so
/// this keeps every possible count of the updates applied so far.
class CounterHistory {
 public:
  /// Each `counter` is as in a GameServer's status, and `update` is the body of an UpdateCounter.
  void RecordUpdate(const Json& update, const Json& counter);

  /// Returns false if no run of the next updates turns `before` into `after`.
  bool RecordSidecarWrite(const Json& before, const Json& after);
  void RecordOtherWrite(const Json& counter);

  bool all_updates_applied() const { return possible_applied_counts_.contains(updates_.size()); }

 private:
  /// Each possible count of applied updates, given that the next ones turn `before` into `after`.
  std::set<std::size_t> AppliedCountsExplaining(const Json& before, const Json& after) const;

  std::vector<Json> updates_;
  std::set<std::size_t> possible_applied_counts_{0};
};

}  // namespace scrim::scenarios
