#include "scenarios/engine/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

class QuietCheck final : public Invariant {
 public:
  explicit QuietCheck(const Runtime& clock) : clock_(clock) {}

  std::string_view name() const override { return "quiet"; }

  Result<void> AfterWrite(const fakes::Change& change) override {
    if (!change.Is(kube::kLeases))
      Hear(fmt::format("{} still writes {} {}", change.user, change.kind->resource.kind,
                       change.key.ToString()));
    return {};
  }

  Result<void> AfterPush(const fakes::FakeProxy& proxy, const fakes::Push& push) override {
    Hear(fmt::format("{} still gets {}", proxy.name(), xds::NameOf(push.type)));
    return {};
  }

  Result<void> AtRest() override {
    if (clock_.Now() - last_heard_ < kQuietTime) return Fail("{}", last_noise_);
    return {};
  }

 private:
  void Hear(std::string noise) {
    last_heard_ = clock_.Now();
    last_noise_ = std::move(noise);
  }

  const Runtime& clock_;
  Time last_heard_;
  std::string last_noise_;
};

}  // namespace

std::unique_ptr<Invariant> Quiet(const Scene& scene) {
  return std::make_unique<QuietCheck>(scene.clock);
}

}  // namespace scrim::scenarios
