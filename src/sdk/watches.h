#pragma once

#include <deque>
#include <memory>
#include <set>

#include "sdk/record.h"
#include "sdk/snapshot.h"

namespace scrim::sdk {

/// Shows a Record to games, now and as it changes. Watchers share one history. One that falls
/// behind it skips versions but stays open, and still gets the newest: few games watch again.
class Watches : Pinned {
 public:
  static constexpr std::size_t kMaxWatches = 512;
  static constexpr std::size_t kMaxHistoryBytes = 1 << 20;

  Watches(Record& record, const model::FeatureGates& gates);

  const Snapshot& Current();

  /// The current version, and then each later one. The Feed must be dropped before this is.
  rpc::Outcome<std::shared_ptr<Feed>> Open(Encoding encoding);

 private:
  class Watch;

  void OnChange();
  void Trim();

  Record& record_;
  model::FeatureGates gates_;
  std::deque<Snapshot> history_;  // Ends with the current version, unless nobody has asked for it.
  std::uint64_t first_ = 0;       // The number of the first in it.
  std::size_t bytes_ = 0;
  std::multiset<std::uint64_t> cursors_;  // For each watch, the number that it wants next.
  Signal<> grown_;
  Handle changes_;
};

}  // namespace scrim::sdk
