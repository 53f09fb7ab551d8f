#include "model/autoscaler.h"
#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

class CalmRestartInvariant final : public Invariant {
 public:
  explicit CalmRestartInvariant(const InvariantContext& context) : context_(context) {}

  std::string_view name() const override { return "calm-restart"; }

  void BeforeControllerRestart() override {
    awaiting_first_write_ = context_.clock.Now() - last_write_ >= kQuietTime;
    excuse_ = ExcuseForPendingWork();
  }

  // Only the first write is checked: once another client, such as a slow game, has written, the
  // controller has a reason to write.
  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    if (change.Is(kube::kLeases) || change.Is(kube::kEvents)) return {};
    last_write_ = context_.clock.Now();
    const bool is_first_write = awaiting_first_write_;
    awaiting_first_write_ = false;
    if (!is_first_write || !IsControllerWrite(change) ||
        (excuse_ && context_.UseExcuseIf(*excuse_, true)))
      return {};
    return Fail("{} restarted at rest, and wrote {} {}", change.user, change.kind->resource.kind,
                change.key.ToString());
  }

 private:
  /// A restart ends any back-off early, and runs each autoscaler before its interval has passed.
  std::optional<Excuse> ExcuseForPendingWork() const {
    const auto is_in_backoff = [](const auto& entry) {
      return std::ranges::any_of(
          At(entry.second, {"status", "conditions"}).elements(),
          [](const Json& condition) { return condition["type"] == "ReplicaFailure"; });
    };
    const auto is_slow = [](const auto& entry) {
      const auto scaler = TryDecode(entry.second, model::ReadAutoscaler);
      return scaler && scaler->interval >= kQuietTime;
    };
    if (std::ranges::any_of(context_.store.All(model::kFleets), is_in_backoff) ||
        std::ranges::any_of(context_.store.All(model::kGameServerSets), is_in_backoff))
      return Excuse::kBackOffCutShort;
    if (std::ranges::any_of(context_.store.All(model::kAutoscalers), is_slow))
      return Excuse::kSlowAutoscaler;
    return std::nullopt;
  }

  InvariantContext context_;
  Time last_write_;
  bool awaiting_first_write_ = false;
  std::optional<Excuse> excuse_;
};

}  // namespace

std::unique_ptr<Invariant> MakeCalmRestartInvariant(const InvariantContext& context) {
  return std::make_unique<CalmRestartInvariant>(context);
}

}  // namespace scrim::scenarios
