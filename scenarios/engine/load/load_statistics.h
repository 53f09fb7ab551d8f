#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/duration.h"

namespace scrim::scenarios {

/// What came of one `load` step.
struct LoadResults {
  int line = 0;
  std::int64_t requested = 0;
  std::int64_t served = 0;
  std::int64_t refused = 0;
  std::int64_t interrupted = 0;
  Duration wait_p50{};
  Duration wait_p99{};
  std::map<std::string, std::int64_t> refusals_by_cause;
  std::map<std::string, std::int64_t> interruptions_by_cause;
  std::string table;  // All of it in a few lines, for the console.
};

/// The results of a `load` step over time, in about ten intervals. Times count from its start.
class LoadStatistics {
 public:
  LoadStatistics(int line, Duration duration);

  void RecordRequest(Duration sent_at);
  void RecordWait(Duration wait);
  void RecordRefusal(Duration sent_at, const std::string& cause);
  void RecordServed(std::int64_t count) { results_.served += count; }
  void RecordInterruption(Duration sent_at, const std::string& cause);
  void RecordIdleServers(Duration at, int servers);

  std::int64_t requested() const { return results_.requested; }
  std::int64_t refused() const { return results_.refused; }
  std::int64_t interrupted() const { return results_.interrupted; }

  /// The shortest wait that this percentage of the requests did not exceed, to three digits.
  Duration WaitPercentile(int percent) const;

  LoadResults Results() const;

 private:
  struct IntervalStatistics {
    std::int64_t sent = 0;
    std::int64_t refused = 0;
    std::int64_t interrupted = 0;
    std::optional<int> min_idle;
    int max_idle = 0;
  };

  IntervalStatistics& IntervalAt(Duration at);

  Duration interval_length_;
  std::vector<IntervalStatistics> intervals_;
  LoadResults results_;  // Only its counts.
  std::map<Duration, std::int64_t> requests_by_wait_;
};

}  // namespace scrim::scenarios
