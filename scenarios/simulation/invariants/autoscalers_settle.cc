#include "scenarios/simulation/invariants/autoscalers_settle.h"

#include "model/autoscaler.h"

namespace scrim::scenarios {
namespace {

class AutoscalersSettleInvariant final : public Invariant {
 public:
  explicit AutoscalersSettleInvariant(const InvariantContext& context) : context_(context) {}

  std::string_view name() const override { return "autoscalers-settle"; }

  // One with a long interval may not have had its turn since the last change.
  Result<void> CheckSteadyState() override {
    for (const auto& [key, object] : context_.store.All(model::kAutoscalers)) {
      const auto scaler = TryDecode(object, model::ReadAutoscaler);
      if (scaler == nullptr || scaler->meta.deleting || scaler->interval >= kQuietTime) continue;
      if (const Result<void> result = Check(*scaler); !result)
        return Fail("fleetautoscaler {} {}", key.ToString(), result.error().message);
    }
    return {};
  }

 private:
  Result<void> Check(const model::Autoscaler& scaler) const {
    if (!scaler.status) return Fail("has no status");
    if (scaler.policy && std::ranges::any_of(scaler.policy->entries, [this](const auto& entry) {
          return entry.schedule && IsNearEdge(*entry.schedule);
        }))
      return Fail("has a schedule that keeps opening and closing");
    if (!scaler.status->able_to_scale) return {};
    const Json fleet = context_.store.Find(model::kFleets, {scaler.meta.key.ns, scaler.fleet});
    if (fleet == nullptr) return Fail("is able to scale a Fleet that does not exist");
    const int replicas = fleet["spec"]["replicas"].number_or(0);
    if (replicas == scaler.status->desired) return {};
    return Fail("desires {} replicas, and its Fleet has {}", scaler.status->desired, replicas);
  }

  /// The span ahead covers the restart that follows the steady state.
  bool IsNearEdge(const model::Schedule& schedule) const {
    const Time now = context_.clock.Now();
    const bool active = schedule.IsActive(now);
    return schedule.IsActive(now - kQuietTime) != active || schedule.IsActive(now + 3s) != active;
  }

  InvariantContext context_;
};

}  // namespace

std::unique_ptr<Invariant> MakeAutoscalersSettleInvariant(const InvariantContext& context) {
  return std::make_unique<AutoscalersSettleInvariant>(context);
}

}  // namespace scrim::scenarios
