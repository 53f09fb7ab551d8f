#pragma once

#include "scenarios/engine/load/load_statistics.h"
#include "scenarios/engine/load/running_matches.h"

namespace scrim::scenarios {

/// Holds a load to `maxRefused`, `maxInterrupted` and `maxWait`. It notes the causes at the moment
/// when the first of them is passed, and reports that with the load's final figures.
class LoadLimits : NonCopyable {
 public:
  /// The references outlive it. `seed` is that of the load's arrivals.
  LoadLimits(StepContext& context, const LoadStep& step, const LoadStatistics& statistics,
             std::uint64_t seed);

  /// Call each after the statistics have counted the event.
  void OnRefusal(const std::string& cause);
  void OnInterruption(const Interruption& interruption);
  void OnLastAnswer();

  std::optional<StepFailure> Exceeded() const;

 private:
  enum class Limit { kRefused, kInterrupted, kWait };

  bool Exceeds(const RequestLimit& limit, std::int64_t count) const;
  void Note(Limit limit, StepFailure failure);
  std::string Message() const;

  StepContext& context_;
  const LoadStep& step_;
  const LoadStatistics& statistics_;
  int line_;
  std::string included_at_;
  std::int64_t all_requests_ = 0;  // Only counted if a limit is a percentage.
  Limit first_passed_ = Limit::kRefused;
  std::optional<StepFailure> failure_;
};

}  // namespace scrim::scenarios
