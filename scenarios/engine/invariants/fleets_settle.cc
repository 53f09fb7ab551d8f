#include <array>

#include "fleet/planner.h"
#include "model/agones_keys.h"
#include "scenarios/engine/invariants/fleet_books.h"
#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

/// A loss this long after the last step is no echo of a fault, but a lasting obstacle.
constexpr Duration kEchoTime = 90s;

class SettlingCheck final : public Invariant {
 public:
  SettlingCheck(const Scene& scene, const std::map<std::string, fakes::GameScript>& games)
      : scene_(scene), games_(games) {}

  std::string_view name() const override { return "fleets-settle"; }

  Result<void> AfterWrite(const fakes::Change& change) override {
    books_.Note(change);
    if (scene_.clock.Now() >= echoes_end_ && IsLoss(change))
      troubled_.insert(SetUidOf(*change.after));
    return {};
  }

  void OnLastStep() override { echoes_end_ = scene_.clock.Now() + kEchoTime; }

  Result<void> AtRest() override {
    for (const auto& [key, server] : scene_.store.All(model::kGameServers)) {
      const model::GameServerSet* set = books_.Set(SetUidOf(*server));
      if (set != nullptr && !troubled_.contains(set->meta.uid) && WillBeReady(server))
        return Fail(
            "gameserverset {} is still starting servers (a long rollout needs an expect that waits "
            "for its end)",
            set->meta.key.ToString());
    }
    for (const auto& [key, object] : scene_.store.All(model::kFleets)) {
      const auto fleet = Typed(object, model::ReadFleet);
      if (const Result<void> held = fleet && !fleet->meta.deleting ? Check(*fleet) : Result<void>();
          !held)
        return Fail("fleet {} {}", key.ToString(), held.error().message);
    }
    for (const auto& [key, object] : scene_.store.All(model::kGameServerSets)) {
      const model::GameServerSet* set = books_.Set(kube::UidOf(*object));
      if (const Result<void> held = set != nullptr && !set->fleet ? Check(*set) : Result<void>();
          !held)
        return Fail("gameserverset {} {}", key.ToString(), held.error().message);
    }
    return {};
  }

 private:
  /// A call of Ready that it had not yet written died with it, and a game calls only once.
  bool HasLostItsSidecar(const Json& server) const {
    const kube::ObjectPtr pod = scene_.store.Find(kube::kPods, kube::KeyOf(server));
    const auto was_restarted = [](const Json& container) {
      return At(container, {"name"}) == model::kSidecarContainer &&
             At(container, {"restartCount"}) > 0;
    };
    return pod != nullptr &&
           std::ranges::any_of(
               std::array{"containerStatuses", "initContainerStatuses"}, [&](const char* list) {
                 const Json& containers = At(*pod, {"status", list});
                 return std::any_of(containers.begin(), containers.end(), was_restarted);
               });
  }

  bool WillBeReady(const kube::ObjectPtr& server) const {
    if (StateOf(server) != "Scheduled" || HasLostItsSidecar(*server)) return false;
    const Json& containers = At(*server, {"spec", "template", "spec", "containers"});
    return std::none_of(containers.begin(), containers.end(), [this](const Json& container) {
      const auto game = games_.find(StringAt(container, {"image"}));
      return game != games_.end() &&
             (game->second.never_ready || game->second.ready_after >= 10min);
    });
  }

  /// Whether it says that its creations are refused, and something here can refuse them.
  bool IsRefused(const std::string& ns, const std::optional<model::Headcount>& status,
                 bool restored) const {
    return status && status->trouble && status->trouble->reason == "FailedCreate" &&
           (restored || !scene_.store.In(kube::kQuotas, ns).empty());
  }

  std::optional<model::Headcount> StatusOf(const model::GameServerSet& set) const {
    return Typed(scene_.store.Find(model::kGameServerSets, set.meta.key), model::ReadGameServerSet)
        .value_or(model::GameServerSet())
        .status;
  }

  static Result<void> CheckStatus(const std::optional<model::Headcount>& status,
                                  const FleetBooks::Count& count) {
    if (status && status->replicas == count.listed() && status->ready == count.ready &&
        status->reserved == count.reserved && status->allocated == count.allocated)
      return {};
    return Fail("has a status that differs from its {} servers", count.listed());
  }

  static Result<void> CheckSize(int replicas, const FleetBooks::Count& count) {
    if (count.broken > 0) return Fail("keeps {} broken servers", count.broken);
    if (count.live() == std::max(replicas, count.busy()) || count.starting == fleet::kMaxStarting)
      return {};
    return Fail("has {} servers, {} of them in use, for {} replicas", count.live(), count.busy(),
                replicas);
  }

  Result<void> Check(const model::GameServerSet& set) const {
    if (troubled_.contains(set.meta.uid)) return {};
    const FleetBooks::Count count = books_.OfSet(set.meta.uid);
    const std::optional<model::Headcount> status = StatusOf(set);
    RETURN_IF_ERROR(CheckStatus(status, count));
    return IsRefused(set.meta.key.ns, status, false) ? Result<void>()
                                                     : CheckSize(set.replicas, count);
  }

  Result<void> Check(const model::Fleet& fleet) const {
    const std::vector<const model::GameServerSet*> sets = books_.SetsOf(fleet.meta.uid);
    if (std::ranges::any_of(sets,
                            [this](const auto* set) { return troubled_.contains(set->meta.uid); }))
      return {};
    const FleetBooks::Count count = books_.OfFleet(fleet.meta.uid);
    RETURN_IF_ERROR(CheckStatus(fleet.status, count));
    if (IsRefused(fleet.meta.key.ns, fleet.status, sets.empty())) return {};

    const auto is_current = [&](const auto* set) {
      return set->blueprint.server_id == fleet.blueprint.server_id;
    };
    if (std::ranges::none_of(sets, is_current)) return Fail("has no set for its template");
    // A server that is still starting lacks a node or never gets Ready, and may stall a rollout.
    if (count.starting > 0 && sets.size() > 1) return {};
    for (const model::GameServerSet* set : sets) {
      const FleetBooks::Count own = books_.OfSet(set->meta.uid);
      RETURN_IF_ERROR(CheckStatus(StatusOf(*set), own));
      if (!is_current(set) && (own.live() > own.busy() || own.listed() + own.leaving == 0))
        return Fail("has not drained and deleted its old set {}", set->meta.key.name);
    }
    return CheckSize(fleet.replicas, count);
  }

  Scene scene_;
  const std::map<std::string, fakes::GameScript>& games_;
  FleetBooks books_;
  Time echoes_end_ = Time::max();
  std::set<std::string> troubled_;  // Sets that keep losing servers.
};

}  // namespace

std::unique_ptr<Invariant> FleetsSettle(const Scene& scene,
                                        const std::map<std::string, fakes::GameScript>& games) {
  return std::make_unique<SettlingCheck>(scene, games);
}

}  // namespace scrim::scenarios
