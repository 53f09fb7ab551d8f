#pragma once

#include <set>
#include <vector>

#include "base/json.h"

namespace scrim::scenarios {

/// Tells whether a game's acknowledged updates of one counter take effect in order, and once each.
/// A write may hold any number of them, and one that changes nothing leaves no trace. So it keeps
/// each number of updates that may have taken effect so far.
class CounterHistory {
 public:
  /// Each `counter` is as in a GameServer's status, and `update` is the body of an UpdateCounter.
  void NoteUpdate(const Json& update, const Json& counter);

  /// Returns false if the sidecar's write is not what the next updates do.
  bool NoteSidecarWrite(const Json& before, const Json& after);
  void NoteOthersWrite(const Json& counter);

  bool all_took_effect() const { return done_.contains(updates_.size()); }

 private:
  /// How many may have taken effect, if the next ones turn `before` into `after`.
  std::set<std::size_t> Explain(const Json& before, const Json& after) const;

  std::vector<Json> updates_;
  std::set<std::size_t> done_{0};
};

}  // namespace scrim::scenarios
