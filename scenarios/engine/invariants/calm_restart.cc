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
    watching_ = scene_.clock.Now() - last_write_ >= kQuietTime;
    excuse_ = PendingWork();
  }

  // Once somebody else has written, as a slow game may, the controller has reason to.
  Result<void> AfterWrite(const fakes::Change& change) override {
    if (change.Is(kube::kLeases) || change.Is(kube::kEvents)) return {};
    last_write_ = scene_.clock.Now();
    const bool first = watching_;
    watching_ = false;
    if (!first || !ByController(change) || (excuse_ && scene_.Excuses(*excuse_, true))) return {};
    return Fail("{} restarted at rest, and wrote {} {}", change.user, change.kind->resource.kind,
                change.key.ToString());
  }

 private:
  /// A restart cuts a back-off short, and applies each autoscaler ahead of its interval.
  std::optional<Excuse> PendingWork() const {
    const auto backs_off = [](const auto& entry) {
      return !At(*entry.second, {"status", "conditions"}).empty();
    };
    const auto is_slow = [](const auto& entry) {
      const auto scaler = Typed(entry.second, model::ReadAutoscaler);
      return scaler && scaler->interval >= kQuietTime;
    };
    if (std::ranges::any_of(scene_.store.All(model::kFleets), backs_off) ||
        std::ranges::any_of(scene_.store.All(model::kGameServerSets), backs_off))
      return Excuse::kBackOffCutShort;
    if (std::ranges::any_of(scene_.store.All(model::kAutoscalers), is_slow))
      return Excuse::kSlowAutoscaler;
    return std::nullopt;
  }

  Scene scene_;
  Time last_write_;
  bool watching_ = false;
  std::optional<Excuse> excuse_;
};

}  // namespace

std::unique_ptr<Invariant> CalmRestart(const Scene& scene) {
  return std::make_unique<RestartCheck>(scene);
}

}  // namespace scrim::scenarios
