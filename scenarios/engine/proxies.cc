#include "scenarios/engine/proxies.h"

namespace scrim::scenarios {

WatchedProxies::WatchedProxies(Runtime& runtime, const fakes::FakeProxy::Dial& dial, Trace& trace,
                               Referee& referee) {
  proxies_.push_back(std::make_unique<fakes::FakeProxy>(runtime, "proxy/state-of-the-world",
                                                        xds::Variant::kStateOfTheWorld, dial));
  proxies_.push_back(
      std::make_unique<fakes::FakeProxy>(runtime, "proxy/delta", xds::Variant::kDelta, dial));
  for (const auto& proxy : proxies_) {
    subscriptions_.push_back(
        proxy->OnPush([&trace, &referee, &pushed = *proxy](const fakes::Push& push) {
          trace.NotePush(pushed.name(), push);
          referee.AfterPush(pushed, push);
        }));
  }
}

std::uint64_t WatchedProxies::changes() const {
  std::uint64_t sum = 0;
  for (const auto& proxy : proxies_) sum += proxy->changes();
  return sum;
}

}  // namespace scrim::scenarios
