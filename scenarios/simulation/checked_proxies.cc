#include "scenarios/simulation/checked_proxies.h"

namespace scrim::scenarios {

CheckedProxies::CheckedProxies(Runtime& runtime, const fakes::FakeProxy::Dial& dial, Trace& trace,
                               InvariantChecker& checker) {
  proxies_.push_back(std::make_unique<fakes::FakeProxy>(runtime, "proxy/state-of-the-world",
                                                        xds::Variant::kStateOfTheWorld, dial));
  proxies_.push_back(
      std::make_unique<fakes::FakeProxy>(runtime, "proxy/delta", xds::Variant::kDelta, dial));
  for (const auto& proxy : proxies_) {
    subscriptions_.push_back(
        proxy->OnPush([&trace, &checker, &pushed = *proxy](const fakes::Push& push) {
          trace.RecordPush(pushed.name(), push);
          checker.AfterPush(pushed, push);
        }));
  }
}

std::uint64_t CheckedProxies::change_count() const {
  std::uint64_t sum = 0;
  for (const auto& proxy : proxies_) sum += proxy->changes();
  return sum;
}

}  // namespace scrim::scenarios
