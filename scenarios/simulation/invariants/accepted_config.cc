#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

class AcceptedConfigInvariant final : public Invariant {
 public:
  std::string_view name() const override { return "accepted-config"; }

  Result<void> AfterPush(const fakes::FakeProxy& proxy, const fakes::Push& push) override {
    if (push.rejection)
      return Fail("{} rejected its {}: {}", proxy.name(), xds::NameOf(push.type), *push.rejection);
    return {};
  }
};

}  // namespace

std::unique_ptr<Invariant> MakeAcceptedConfigInvariant() {
  return std::make_unique<AcceptedConfigInvariant>();
}

}  // namespace scrim::scenarios
