#include <gmock/gmock.h>

#include "fakes/runtime/simulated_runtime.h"

namespace scrim::tests {
namespace {

// The simulation has its own Every, and the real loop takes Runtime's.
TEST(Runtime, RepeatingTimersRunInOrderUntilTheyAreDropped) {
  for (const bool simulated : {true, false}) {
    fakes::SimulatedRuntime runtime(1);
    const auto every = [&](Duration period, const Task& task) {
      return simulated ? runtime.Every(period, task) : runtime.Runtime::Every(period, task);
    };
    std::string order;
    Timer fast;
    fast = every(2s, [&] {
      order += 'f';
      if (order.size() > 3) fast = {};
    });
    const Timer slow = every(5s, [&] { order += 's'; });
    const Timer once = runtime.After(3s, [&] { order += '1'; });
    runtime.RunFor(11s);
    EXPECT_EQ(order, "f1fsfs") << simulated;
  }
}

}  // namespace
}  // namespace scrim::tests
