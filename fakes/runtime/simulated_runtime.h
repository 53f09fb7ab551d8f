#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <queue>
#include <random>
#include <vector>

#include "base/runtime.h"

namespace scrim::fakes {

/// An event loop whose clock jumps to the next task. The seed decides everything that it does.
class SimulatedRuntime final : public EventLoop {
 public:
  static constexpr Time kStart = std::chrono::sys_days(std::chrono::year(2030) / 1 / 1);

  explicit SimulatedRuntime(std::uint64_t seed, Time start = kStart) : now_(start), random_(seed) {}

  Time Now() const override { return now_; }
  Timer After(Duration delay, Task task) override;
  Timer Every(Duration period, Task task) override;
  std::uint64_t Random() override { return random_(); }
  void RunOnce(Time deadline) override;

 private:
  struct Entry {
    Time due;
    std::uint64_t order = 0;  // Tasks that are due together run in the order of their making.
    std::weak_ptr<Task> task;

    bool operator<(const Entry& other) const {
      return due != other.due ? due > other.due : order > other.order;
    }
  };

  /// The timers of one period come due in turn, so they need a queue and no heap.
  struct RepeatingTimers {
    Duration period;
    std::deque<Entry> entries;
  };

  Time now_;
  std::uint64_t next_order_ = 0;
  std::priority_queue<Entry> queue_;
  std::vector<RepeatingTimers> repeating_;
  std::mt19937_64 random_;  // The standard fixes its output, unlike that of the distributions.
};

}  // namespace scrim::fakes
