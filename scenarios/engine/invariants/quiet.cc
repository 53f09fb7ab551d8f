#include "model/fleet.h"
#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

constexpr Duration kRateWindow = 3min;
constexpr int kWritesPerServer = 30;  // With its Pod, its Events and the statuses above it.

class QuietCheck final : public Invariant {
 public:
  explicit QuietCheck(const Scene& scene)
      : scene_(scene), clock_(scene.clock), store_(scene.store) {}

  std::string_view name() const override { return "quiet"; }

  Result<void> AfterWrite(const fakes::Change& change) override {
    if (change.Is(kube::kLeases) || (change.Is(kube::kEvents) && change.after == nullptr))
      return {};
    Hear(fmt::format("{} still writes {} {}", change.user, change.kind->resource.kind,
                     change.key.ToString()));
    ++window_.writes;
    window_.losses += IsLoss(change) ? 1 : 0;
    window_.creations += change.Is(model::kGameServers) && change.before == nullptr ? 1 : 0;
    return {};
  }

  Result<void> AfterPush(const fakes::FakeProxy& proxy, const fakes::Push& push) override {
    Hear(fmt::format("{} still gets {}", proxy.name(), xds::NameOf(push.type)));
    return {};
  }

  Result<void> AtRest() override {
    const Time now = clock_.Now();
    if (now - window_.start >= kRateWindow) bounded_ = IsBounded(std::exchange(window_, {now}));
    if (now - last_heard_ < kQuietTime && !scene_.Excuses(Excuse::kServersKeepEnding, bounded_))
      return Fail("{}", last_noise_);
    return {};
  }

  void OnLastStep() override { window_ = {clock_.Now()}; }

 private:
  struct Window {
    Time start;
    int writes = 0;
    int losses = 0;
    int creations = 0;
  };

  /// Whether losses explain the writes, and no place was filled more than once in 30s.
  bool IsBounded(const Window& window) const {
    std::int64_t places = 0;
    for (const auto& [key, set] : store_.All(model::kGameServerSets))
      places += Typed(set, model::ReadGameServerSet).value_or(model::GameServerSet()).replicas;
    return window.losses > 0 &&
           window.creations <= places * ((clock_.Now() - window.start) / 30s) &&
           window.writes <= kWritesPerServer * (window.losses + window.creations);
  }

  void Hear(std::string noise) {
    last_heard_ = clock_.Now();
    last_noise_ = std::move(noise);
  }

  Scene scene_;
  const Runtime& clock_;
  const fakes::ObjectStore& store_;
  Window window_;
  bool bounded_ = false;
  Time last_heard_;
  std::string last_noise_;
};

}  // namespace

std::unique_ptr<Invariant> Quiet(const Scene& scene) { return std::make_unique<QuietCheck>(scene); }

}  // namespace scrim::scenarios
