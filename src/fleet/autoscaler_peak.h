#pragma once

#include <deque>

#include "base/duration.h"

namespace scrim::fleet {

/// The highest of the replicas that were recorded recently. It holds each number at most once.
class RecentPeak {
 public:
  void Record(Time now, int replicas) {
    while (!samples_.empty() && samples_.back().replicas <= replicas) samples_.pop_back();
    samples_.push_back({now, replicas});
  }

  /// Forgets what was recorded before `start`. Zero if nothing is left.
  int Since(Time start) {
    while (!samples_.empty() && samples_.front().at < start) samples_.pop_front();
    return samples_.empty() ? 0 : samples_.front().replicas;
  }

  bool empty() const { return samples_.empty(); }

 private:
  struct Sample {
    Time at;
    int replicas = 0;
  };

  std::deque<Sample> samples_;  // Each is later and lower than the one before.
};

}  // namespace scrim::fleet
