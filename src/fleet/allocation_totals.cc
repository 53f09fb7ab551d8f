#include "fleet/allocation_totals.h"

#include "fleet/replica_status.h"

namespace scrim::fleet {

void AllocationTotals::OnFleetChange(const model::Fleet* before, const model::Fleet* after) {
  if (before != nullptr && (after == nullptr || after->meta.uid != before->meta.uid)) {
    totals_.erase(before->meta.uid);
    unreached_.erase(before->meta.uid);
  }
  if (after == nullptr) return;
  const std::int64_t stored =
      after->status ? std::max<std::int64_t>(after->status->allocations, 0) : 0;
  const auto [total, is_new] = totals_.try_emplace(after->meta.uid, stored);
  if (!is_new && stored <= total->second) return;
  total->second = stored;
  unreached_[after->meta.uid] = {after->meta, after->status ? after->status->allocated : 0};
  CatchUpSoon();
}

void AllocationTotals::OnServerChange(const std::string& fleet_uid, const model::GameServer& before,
                                      const model::GameServer& after) {
  using model::GameServerState;
  // A server without a state has lost it to an edit, and gets it back.
  if (after.status.state != GameServerState::kAllocated ||
      before.status.state == GameServerState::kAllocated ||
      before.status.state == GameServerState::kNone || unreached_.contains(fleet_uid))
    return;
  if (const auto total = totals_.find(fleet_uid); total != totals_.end())
    total->second = SaturatingAdd(total->second, 1);
}

void AllocationTotals::CatchUpSoon() {
  if (!unreached_.empty() && !catch_up_) catch_up_ = runtime_.After(0s, [this] { CatchUp(); });
}

// Each Allocated server beyond the baseline's has become so since.
void AllocationTotals::CatchUp() {
  catch_up_ = {};
  std::erase_if(unreached_, [this](const auto& entry) {
    const auto& [uid, baseline] = entry;
    const std::optional<int> allocated = count_allocated_(baseline.fleet);
    if (!allocated) return false;
    totals_[uid] = SaturatingAdd(totals_[uid], std::max(0, *allocated - baseline.allocated));
    return true;
  });
}

}  // namespace scrim::fleet
