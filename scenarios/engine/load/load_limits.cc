#include "scenarios/engine/load/load_limits.h"

#include "model/game_server.h"
#include "scenarios/engine/load/arrivals.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {

LoadLimits::LoadLimits(StepContext& context, const LoadStep& step, const LoadStatistics& statistics,
                       std::uint64_t seed)
    : context_(context),
      step_(step),
      statistics_(statistics),
      line_(context.line),
      included_at_(context.included_at) {
  if (!step.max_refused.value_or(RequestLimit()).percent &&
      !step.max_interrupted.value_or(RequestLimit()).percent)
    return;
  for (Arrivals arrivals(step, seed); arrivals.Next();) ++all_requests_;
}

bool LoadLimits::Exceeds(const RequestLimit& limit, std::int64_t count) const {
  const double allowed =
      limit.percent ? limit.value * static_cast<double>(all_requests_) / 100 : limit.value;
  return static_cast<double>(count) > allowed + 1e-9;
}

void LoadLimits::OnRefusal(const std::string& cause) {
  if (failure_ || !step_.max_refused || !Exceeds(*step_.max_refused, statistics_.refused())) return;
  StepFailure failure{.causes = {"the request that passed the limit was refused: " + cause}};
  AddFleetsOfRequest(context_.world(), step_.request, failure);
  Note(Limit::kRefused, std::move(failure));
}

void LoadLimits::OnInterruption(const Interruption& interruption) {
  const bool too_many = step_.max_interrupted
                            ? Exceeds(*step_.max_interrupted, statistics_.interrupted())
                            : !interruption.by_fault;
  if (failure_ || !too_many) return;
  Note(
      Limit::kInterrupted,
      {.causes = {fmt::format("on {}, {}", DescribeObject(model::kGameServers, interruption.server),
                              interruption.cause)},
       .subjects = {{model::kGameServers, interruption.server}}});
}

// A percentile is of the whole load, so the state at its end explains nothing.
void LoadLimits::OnLastAnswer() {
  if (failure_ || !step_.max_wait || statistics_.WaitPercentile(99) <= *step_.max_wait) return;
  first_passed_ = Limit::kWait;
  failure_ = {.line = line_, .at = context_.trace().Elapsed()};
}

void LoadLimits::Note(Limit limit, StepFailure failure) {
  first_passed_ = limit;
  failure.line = line_;
  context_.Diagnose(failure);
  failure_ = std::move(failure);
}

std::string LoadLimits::Message() const {
  if (first_passed_ == Limit::kRefused)
    return fmt::format("want at most {} refused, have {}", step_.max_refused->ToString(),
                       statistics_.refused());
  if (first_passed_ == Limit::kWait)
    return fmt::format("want 99% of the waits to be at most {}, have {}",
                       FormatDuration(*step_.max_wait),
                       FormatDuration(statistics_.WaitPercentile(99)));
  if (!step_.max_interrupted)
    return "a match was interrupted, and not by a fault; maxInterrupted allows some";
  return fmt::format("want at most {} interrupted, have {}", step_.max_interrupted->ToString(),
                     statistics_.interrupted());
}

std::optional<StepFailure> LoadLimits::Exceeded() const {
  std::optional<StepFailure> failure = failure_;
  if (failure) failure->message = included_at_ + "load: " + Message();
  return failure;
}

}  // namespace scrim::scenarios
