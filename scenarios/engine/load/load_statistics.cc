#include "scenarios/engine/load/load_statistics.h"

namespace scrim::scenarios {
namespace {

constexpr int kMaxIntervals = 12;

/// A round length such that kMaxIntervals intervals cover `duration`.
Duration IntervalLengthFor(Duration duration) {
  for (const Duration length :
       std::initializer_list<Duration>{1s, 5s, 10s, 30s, 1min, 5min, 10min, 30min}) {
    if (length * kMaxIntervals >= duration) return length;
  }
  return std::chrono::ceil<std::chrono::hours>(duration / kMaxIntervals);
}

}  // namespace

LoadStatistics::LoadStatistics(int line, Duration duration)
    : interval_length_(IntervalLengthFor(duration)), results_{line} {}

LoadStatistics::IntervalStatistics& LoadStatistics::IntervalAt(Duration at) {
  const auto index = static_cast<std::size_t>(at / interval_length_);
  intervals_.resize(std::max(intervals_.size(), index + 1));
  return intervals_[index];
}

void LoadStatistics::RecordRequest(Duration sent_at) {
  ++IntervalAt(sent_at).sent;
  ++results_.requested;
}

// Rounding bounds the number of different waits.
void LoadStatistics::RecordWait(Duration wait) {
  Duration unit = 1ms;
  while (wait >= 1000 * unit) unit *= 10;
  ++requests_by_wait_[(wait + unit / 2) / unit * unit];
}

Duration LoadStatistics::WaitPercentile(int percent) const {
  std::int64_t all = 0;
  for (const auto& [wait, count] : requests_by_wait_) all += count;
  std::int64_t seen = 0;
  for (const auto& [wait, count] : requests_by_wait_) {
    seen += count;
    if (seen * 100 >= all * percent) return wait;
  }
  return 0s;
}

void LoadStatistics::RecordRefusal(Duration sent_at, const std::string& cause) {
  ++IntervalAt(sent_at).refused;
  ++results_.refused;
  ++results_.refusals_by_cause[cause];
}

void LoadStatistics::RecordInterruption(Duration sent_at, const std::string& cause) {
  ++IntervalAt(sent_at).interrupted;
  ++results_.interrupted;
  ++results_.interruptions_by_cause[cause];
}

void LoadStatistics::RecordIdleServers(Duration at, int servers) {
  IntervalStatistics& interval = IntervalAt(at);
  interval.min_idle = std::min(servers, interval.min_idle.value_or(servers));
  interval.max_idle = std::max(servers, interval.max_idle);
}

LoadResults LoadStatistics::Results() const {
  constexpr const char* kColumns = "  {:>10} {:>8} {:>8} {:>12}  {}\n";
  LoadResults results = results_;
  results.wait_p50 = WaitPercentile(50);
  results.wait_p99 = WaitPercentile(99);
  std::string& table = results.table;
  table = fmt::format(
      "  load at line {}: {} asked, {} refused, {} interrupted, {} served; wait p50 {}, p99 {}\n",
      results.line, results.requested, results.refused, results.interrupted, results.served,
      FormatDuration(results.wait_p50), FormatDuration(results.wait_p99));
  table += fmt::format(kColumns, "from", "asked", "refused", "interrupted", "idle Ready servers");
  for (std::size_t i = 0; i < intervals_.size(); ++i) {
    const IntervalStatistics& interval = intervals_[i];
    table += fmt::format(
        kColumns, FormatDuration(interval_length_ * static_cast<int>(i)), interval.sent,
        interval.refused, interval.interrupted,
        interval.min_idle ? fmt::format("{} to {}", *interval.min_idle, interval.max_idle) : "");
  }
  for (const auto& [cause, count] : results.refusals_by_cause)
    table += fmt::format("  {:>10} refused: {}\n", count, cause);
  for (const auto& [cause, count] : results.interruptions_by_cause)
    table += fmt::format("  {:>10} interrupted: {}\n", count, cause);
  return results;
}

}  // namespace scrim::scenarios
