#include "model/autoscaler.h"
#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

class RestartCheck final : public Invariant {
 public:
  explicit RestartCheck(const Scene& scene) : scene_(scene) {}

  std::string_view name() const override { return "calm-restart"; }

  void OnRestart() override {
    watching_ = scene_.clock.Now() - last_write_ >= kQuietTime && !HasPendingWork();
  }

  // Once somebody else has written, as a slow game may, the controller has reason to.
  Result<void> AfterWrite(const fakes::Change& change) override {
    if (change.Is(kube::kLeases) || change.Is(kube::kEvents)) return {};
    last_write_ = scene_.clock.Now();
    if (!std::exchange(watching_, false) || !ByController(change)) return {};
    return Fail("{} restarted at rest, and wrote {} {}", change.user, change.kind->resource.kind,
                change.key.ToString());
  }

 private:
  /// A restart cuts a back-off short, and applies each autoscaler ahead of its interval.
  bool HasPendingWork() const {
    const auto backs_off = [](const auto& entry) {
      return !At(*entry.second, {"status", "conditions"}).empty();
    };
    const auto is_slow = [](const auto& entry) {
      const auto scaler = Typed(entry.second, model::ReadAutoscaler);
      return scaler && scaler->interval >= kQuietTime;
    };
    return std::ranges::any_of(scene_.store.All(model::kFleets), backs_off) ||
           std::ranges::any_of(scene_.store.All(model::kGameServerSets), backs_off) ||
           std::ranges::any_of(scene_.store.All(model::kAutoscalers), is_slow);
  }

  Scene scene_;
  Time last_write_;
  bool watching_ = false;
};

}  // namespace

std::unique_ptr<Invariant> CalmRestart(const Scene& scene) {
  return std::make_unique<RestartCheck>(scene);
}

}  // namespace scrim::scenarios
