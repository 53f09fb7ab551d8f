#include "model/fleet.h"
#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

constexpr Duration kRateWindow = 3min;
constexpr int kWritesPerServer = 30;  // Includes its Pod, Events and owners' statuses.

class QuietInvariant final : public Invariant {
 public:
  explicit QuietInvariant(const InvariantContext& context)
      : context_(context), clock_(context.clock), store_(context.store) {}

  std::string_view name() const override { return "quiet"; }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    if (!steps_finished_) return {};
    if (change.Is(kube::kLeases) || (change.Is(kube::kEvents) && change.after == nullptr))
      return {};
    RecordActivity(fmt::format("{} still writes {} {}", change.user, change.kind->resource.kind,
                               change.key.ToString()));
    ++window_.writes;
    window_.unplanned_ends += IsUnplannedEnd(change) ? 1 : 0;
    window_.creations += change.Is(model::kGameServers) && change.before == nullptr ? 1 : 0;
    return {};
  }

  Result<void> AfterPush(const fakes::FakeProxy& proxy, const fakes::Push& push) override {
    if (!steps_finished_) return {};
    RecordActivity(fmt::format("{} still gets {}", proxy.name(), xds::NameOf(push.type)));
    return {};
  }

  Result<void> CheckSteadyState() override {
    const Time now = clock_.Now();
    if (now - window_.start >= kRateWindow) {
      replacement_rate_bounded_ = IsReplacementRateBounded(window_);
      window_ = {now};
    }
    if (now - last_activity_at_ < kQuietTime &&
        !context_.UseExcuseIf(Excuse::kServersKeepEnding, replacement_rate_bounded_))
      return Fail("{}", last_activity_);
    return {};
  }

  void OnStepsFinished() override {
    steps_finished_ = true;
    window_ = {clock_.Now()};
    RecordActivity("the last step has only just ended");
  }

 private:
  struct RateWindow {
    Time start;
    int writes = 0;
    int unplanned_ends = 0;
    int creations = 0;
  };

  /// Whether ended servers explain the writes, and each replica was replaced at most once in 30s.
  bool IsReplacementRateBounded(const RateWindow& window) const {
    std::int64_t replicas = 0;
    for (const auto& [key, set] : store_.All(model::kGameServerSets))
      replicas += DecodeOrDefault(set, model::ReadGameServerSet).replicas;
    return window.unplanned_ends > 0 &&
           window.creations <= replicas * ((clock_.Now() - window.start) / 30s) &&
           window.writes <= kWritesPerServer * (window.unplanned_ends + window.creations);
  }

  void RecordActivity(std::string description) {
    last_activity_at_ = clock_.Now();
    last_activity_ = std::move(description);
  }

  InvariantContext context_;
  const Runtime& clock_;
  const fakes::ObjectStore& store_;
  bool steps_finished_ = false;
  RateWindow window_;
  bool replacement_rate_bounded_ = false;
  Time last_activity_at_;
  std::string last_activity_;
};

}  // namespace

std::unique_ptr<Invariant> MakeQuietInvariant(const InvariantContext& context) {
  return std::make_unique<QuietInvariant>(context);
}

}  // namespace scrim::scenarios
