#pragma once

#include "base/runtime.h"
#include "model/fleet.h"
#include "model/game_server.h"

namespace scrim::fleet {

/// Counts how often each Fleet's servers have become Allocated. Every replica counts from a stored
/// total on, and the leader writes its whole total, so a repeated write or a new leader adds
/// nothing twice. A match that no replica saw is not counted.
class AllocationTotals : NonCopyable {
 public:
  /// How many servers of a Fleet are Allocated. Nothing while the cache of servers is older than
  /// that version of the Fleet.
  using CountAllocated = std::function<std::optional<int>(const kube::Meta& fleet)>;

  AllocationTotals(Runtime& runtime, CountAllocated count_allocated)
      : runtime_(runtime), count_allocated_(std::move(count_allocated)) {}

  void OnFleetChange(const model::Fleet* before, const model::Fleet* after);
  void OnServerChange(const std::string& fleet_uid, const model::GameServer& before,
                      const model::GameServer& after);

  /// Call this when the cache of servers changes. A list may be half applied at that moment.
  void CatchUpSoon();

  std::int64_t TotalOf(const std::string& fleet_uid) const { return totals_.at(fleet_uid); }

 private:
  /// The version of a Fleet whose total was taken over.
  struct Baseline {
    kube::Meta fleet;
    int allocated = 0;
  };

  void CatchUp();

  Runtime& runtime_;
  CountAllocated count_allocated_;
  std::map<std::string, std::int64_t> totals_;  // By the Fleet's uid, as is the next.
  /// Until the cache of servers reaches a baseline, its changes may be in the total already.
  std::map<std::string, Baseline> unreached_;
  Timer catch_up_;
};

}  // namespace scrim::fleet
