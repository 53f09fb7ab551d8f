#include "scenarios/engine/invariants/fleet_books.h"
#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

/// A write may rest on what was so this long before.
constexpr Duration kInFlight = 500ms;

/// It judges the controller's own writes, by any spec that the controller may have been acting on.
class BoundsCheck final : public Invariant {
 public:
  explicit BoundsCheck(const Scene& scene) : scene_(scene) {}

  std::string_view name() const override { return "fleet-bounds"; }

  Result<void> AfterWrite(const fakes::Change& change) override {
    books_.Note(change);
    if (change.Is(model::kFleets) && !OnlyReports(change)) NoteSpec(change);
    if (change.Is(model::kGameServerSets)) return OnSet(change);
    return change.Is(model::kGameServers) ? OnServer(change) : Result<void>();
  }

 private:
  struct Spec {
    model::Fleet fleet;
    Time until = Time::max();
  };

  Time now() const { return scene_.clock.Now(); }

  void NoteSpec(const fakes::Change& change) {
    std::vector<Spec>& specs = specs_[kube::UidOf(change.object())];
    std::erase_if(specs, [this](const Spec& spec) { return spec.until < now() - kInFlight; });
    if (!specs.empty()) specs.back().until = std::min(specs.back().until, now());
    auto fleet = Typed(change.after, model::ReadFleet);
    if (fleet && !fleet->meta.deleting) specs.push_back({std::move(*fleet)});
  }

  /// Empty if the Fleet is being deleted.
  std::vector<const model::Fleet*> RecentSpecs(const std::string& uid) {
    std::vector<const model::Fleet*> recent;
    for (const Spec& spec : specs_[uid]) {
      if (spec.until >= now() - kInFlight) recent.push_back(&spec.fleet);
    }
    return recent;
  }

  Result<void> OnSet(const fakes::Change& change) {
    const std::string& uid = kube::UidOf(change.object());
    if (!ByController(change)) edited_[uid] = now();
    const model::GameServerSet* set = books_.Set(uid);
    if (!ByController(change) || change.before != nullptr || set == nullptr || !set->fleet)
      return {};
    if (RecentSpecs(set->fleet->uid).empty())
      return Fail("{} gave a set to the deleted Fleet {}", change.user, set->fleet->name);
    for (const model::GameServerSet* other : books_.SetsOf(set->fleet->uid)) {
      if (other != set && other->blueprint.server_id == set->blueprint.server_id)
        return Fail("{} gave {} a second set for one template", change.user, set->fleet->name);
    }
    return {};
  }

  Result<void> OnServer(const fakes::Change& change) {
    const std::string uid = SetUidOf(change.object());
    const model::GameServerSet* set = books_.Set(uid);
    const std::string& was = StateOf(change.before);
    const bool was_of_use = was == "Ready" || was == "Allocated" || was == "Reserved";
    if (was_of_use && !IsDismissal(change) &&
        (was != StateOf(change.after) || kube::IsDeleting(change.object())))
      upsets_.push_back(now());
    while (!upsets_.empty() && upsets_.front() < now() - kInFlight) upsets_.pop_front();

    if (uid.empty() || !ByController(change)) return {};
    Result<void> held = CheckWrite(change, set);
    // Nothing fences a leader off, so each of two may fill a gap, or pick a server to remove.
    if (held || scene_.Excuses(Excuse::kSetEdited, edited_[uid] >= now() - kInFlight) ||
        scene_.Excuses(Excuse::kSecondLeader, scene_.two_may_lead()))
      return {};
    return held;
  }

  Result<void> CheckWrite(const fakes::Change& change, const model::GameServerSet* set) {
    if (change.before == nullptr) return CheckCreation(change, set);
    const bool fresh =
        StringAt(*change.before, {"metadata", "annotations", model::kLastAllocatedAnnotation})
            .empty();
    if (!IsDismissal(change) || StateOf(change.before) != "Ready" || !fresh || set == nullptr ||
        !set->fleet)
      return {};
    return CheckFloor(change, set->fleet->uid);
  }

  Result<void> CheckCreation(const fakes::Change& change, const model::GameServerSet* set) {
    if (set == nullptr || (set->fleet && RecentSpecs(set->fleet->uid).empty()))
      return Fail("{} made {} for an owner that is being deleted", change.user,
                  change.key.ToString());
    std::int64_t most = set->fleet ? 0 : set->replicas;
    const std::string fleet_uid = set->fleet.value_or(kube::Owner()).uid;
    for (const model::Fleet* fleet : RecentSpecs(fleet_uid)) {
      const bool rolls = !fleet->recreates && books_.SetsOf(fleet_uid).size() > 1;
      most = std::max(most,
                      fleet->replicas + (rolls ? fleet->max_surge.RoundedUp(fleet->replicas) : 0));
    }
    const int live = (set->fleet ? books_.OfFleet(fleet_uid) : books_.OfSet(set->meta.uid)).live();
    if (live <= most) return {};
    return Fail("{} made {}, which is server {} of at most {}", change.user, change.key.ToString(),
                live, most);
  }

  // Each server that has just been taken, freed or lost may have moved the floor by one.
  Result<void> CheckFloor(const fakes::Change& change, const std::string& fleet_uid) {
    if (books_.SetsOf(fleet_uid).size() < 2) return {};
    const FleetBooks::Count count = books_.OfFleet(fleet_uid);
    std::optional<std::int64_t> floor;
    for (const model::Fleet* fleet : RecentSpecs(fleet_uid)) {
      const std::int64_t full = fleet->recreates ? 0 : fleet->replicas - count.busy();
      const std::int64_t least =
          full - std::max<std::int64_t>(1, fleet->max_unavailable.RoundedDown(full));
      floor = std::min(least, floor.value_or(least));
    }
    if (count.ready + std::ssize(upsets_) >= floor.value_or(0) ||
        scene_.Excuses(Excuse::kWatchesLag, scene_.caches_may_lag()))
      return {};
    return Fail("{} shut {} down, which leaves {} Ready below a floor of {}", change.user,
                change.key.ToString(), count.ready, *floor);
  }

  Scene scene_;
  FleetBooks books_;
  std::map<std::string, std::vector<Spec>> specs_;  // By uid.
  std::map<std::string, Time> edited_;              // When somebody else last wrote each set.
  std::deque<Time> upsets_;
};

}  // namespace

std::unique_ptr<Invariant> FleetBounds(const Scene& scene) {
  return std::make_unique<BoundsCheck>(scene);
}

}  // namespace scrim::scenarios
