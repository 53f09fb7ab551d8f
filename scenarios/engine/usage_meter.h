#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "scenarios/engine/world.h"

namespace scrim::scenarios {

/// What a run used. A GameServer or Node counts for as long as its object exists.
struct Usage {
  double server_hours = 0;
  double idle_server_hours = 0;  // In the state Ready.
  double node_hours = 0;
  double cost = 0;
};

/// A run in equal intervals, of which the last may be cut short.
struct TimeSeries {
  struct Interval {
    std::int64_t requested = 0;
    std::int64_t refused = 0;
    std::int64_t interrupted = 0;
    Duration longest_wait{};
    int least_ready = 0;
    int most_allocated = 0;
    int most_nodes = 0;
    double cost_so_far = 0;
  };

  Duration start{};  // These two are times of the trace.
  Duration end{};
  Duration interval = 1s;
  std::vector<Interval> intervals;
};

/// Sums a run's servers, nodes and cost over time, in memory that does not grow with the run.
class UsageMeter : NonCopyable {
 public:
  /// Starts now, which is `elapsed` in the trace. The arguments outlive it.
  UsageMeter(World& world, const std::vector<fakes::NodePool>& pools, Duration elapsed);

  /// The interval that holds this moment.
  TimeSeries::Interval& CurrentInterval();

  /// A simulation is followed change by change. Any other world is counted only by this.
  void Recount();

  /// Up to the last call of CurrentInterval.
  const Usage& usage() const { return usage_; }
  const TimeSeries& series() const { return series_; }

 private:
  struct Levels {
    int servers = 0;
    int ready = 0;
    int allocated = 0;
    int nodes = 0;
    double price_per_hour = 0;
  };

  void OnChange(const fakes::StoreChange& change);
  void Count(const kube::Resource& resource, const Json& object, int sign);
  void NoteLevels(TimeSeries::Interval& interval) const;
  void AdvanceTo(Duration end);
  void HalveIntervals();

  World& world_;
  const std::vector<fakes::NodePool>& pools_;
  Time origin_;
  Levels levels_;
  Usage usage_;
  TimeSeries series_;
  Handle server_changes_;
  Handle node_changes_;
};

}  // namespace scrim::scenarios
