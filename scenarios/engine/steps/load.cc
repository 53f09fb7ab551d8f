#include "base/hash.h"
#include "scenarios/engine/load/arrivals.h"
#include "scenarios/engine/load/idle_servers.h"
#include "scenarios/engine/load/load_limits.h"
#include "scenarios/engine/load/shortage.h"
#include "scenarios/engine/send_with_retries.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

allocation::AllocationRequest AllocationRequestOf(const LoadStep& step) {
  auto request = Decode(step.request.body, allocation::ReadAllocationRequest)
                     .value_or(allocation::AllocationRequest());
  request.ns = step.request.key.ns;
  return request;
}

LoadStep WithDrawnDuration(LoadStep step, std::uint64_t seed) {
  step.duration = step.span.DrawFrom(seed);
  return step;
}

/// Plays a matchmaker, and follows each request to its end.
class RunningLoad final : public BackgroundActivity {
 public:
  RunningLoad(StepContext& context, const LoadStep& step, std::uint64_t seed)
      : context_(context),
        world_(context.world()),
        step_(WithDrawnDuration(step, seed)),
        seed_(seed),
        line_(context.line),
        included_at_(context.included_at),
        has_try_(context.has_try),
        allocation_request_(AllocationRequestOf(step)),
        start_(world_.loop().Now()),
        arrivals_(step_, seed),
        next_arrival_(arrivals_.Next()),
        statistics_(line_, step_.duration),
        limits_(context, step_, statistics_, seed),
        matches_(context, step.release, [this] { next_due_ = {}; }),
        idle_servers_(world_, allocation_request_) {}

  /// Whether the duration has passed and each request is answered. Matches may still be running.
  bool all_answered() const { return all_answered_; }

  StepResult<std::optional<Time>> RunDueWork() override {
    if (finished_) return std::nullopt;
    if (world_.loop().Now() < next_due_) return next_due_;
    for (const auto& [number, reply] : std::exchange(replies_, {})) OnReply(number, reply);
    CountEndedMatches();
    if (error_ && !has_try_) return tl::unexpected(*error_);
    if (next_sample_ <= Elapsed() && next_sample_ < step_.duration) Sample();
    for (; next_arrival_ && next_arrival_->at <= Elapsed(); next_arrival_ = arrivals_.Next())
      OnArrival(*next_arrival_);

    if (!all_answered_ && Elapsed() >= step_.duration && waiting_.empty()) {
      all_answered_ = true;
      limits_.OnLastAnswer();
    }
    if (all_answered_ && !matches_.next_end()) {
      Finish();
      return std::nullopt;
    }
    Duration due = Elapsed() + (replies_.empty() ? 1min : 0s);
    if (Elapsed() < step_.duration) due = std::min({due, next_sample_, step_.duration});
    if (next_arrival_) due = std::min(due, next_arrival_->at);
    next_due_ = std::min(start_ + due, matches_.next_end().value_or(Time::max()));
    return next_due_;
  }

  LoadResults Results() const override { return statistics_.Results(); }

  std::optional<StepFailure> ExceededLimit() const override {
    return has_try_ ? std::nullopt : limits_.Exceeded();
  }

 private:
  struct WaitingRequest {
    Arrival arrival;
    Duration last_try{};  // When it was due, from the arrival.
    Handle call;          // Or the timer for its next try.
  };

  Duration Elapsed() const { return world_.loop().Now() - start_; }
  TimeSeries::Interval& CurrentInterval() { return context_.meter->CurrentInterval(); }

  void Sample() {
    const Duration at = next_sample_;
    next_sample_ = Elapsed() + std::max<Duration>(1s, step_.duration / 10'000);
    if (world_.store() == nullptr) context_.meter->Recount();
    const Result<int> idle = idle_servers_.Count();
    if (!idle) return;
    statistics_.RecordIdleServers(at, *idle);
    TraceSample(*idle);
  }

  void TraceSample(int idle) {
    if (!context_.trace().keeps_lines()) return;
    context_.trace().Record("load", {{"line", line_},
                                     {"asked", statistics_.requested()},
                                     {"refused", statistics_.refused()},
                                     {"idle", idle}});
  }

  void Finish() {
    finished_ = true;
    TraceSample(idle_servers_.Count().value_or(0));
    const std::optional<StepFailure> failure = error_ ? error_ : limits_.Exceeded();
    if (has_try_ && failure) context_.RecordFailedTry(*failure);
  }

  void OnArrival(const Arrival& arrival) {
    const std::int64_t number = statistics_.requested();
    statistics_.RecordRequest(arrival.at);
    ++CurrentInterval().requested;
    if (context_.trace().keeps_object_events())
      context_.trace().Record("arrival", {{"line", line_},
                                          {"offset_us", arrival.at / 1us},
                                          {"match_us", arrival.match.value_or(0s) / 1us}});
    waiting_[number].arrival = arrival;
    Send(number);
  }

  void Send(std::int64_t number) {
    waiting_.at(number).call =
        SendWithRetries(world_.loop(), world_.allocations(step_.via), step_.request,
                        [this, number](const kube::Reply& reply) {
                          replies_.emplace_back(number, reply);
                          next_due_ = {};
                        });
  }

  /// False if the request gives up.
  bool RetryLater(std::int64_t number, Duration waited) {
    if (!step_.retry) return false;
    Duration& next_try = waiting_.at(number).last_try;
    while (next_try <= waited)
      next_try +=
          step_.retry->every.DrawFrom(Hash(fmt::format("{} {}", number, next_try.count()), seed_));
    if (next_try > step_.retry->duration.DrawFrom(Hash(std::to_string(number), seed_)))
      return false;
    waiting_.at(number).call =
        world_.loop().After(next_try - waited, [this, number] { Send(number); });
    return true;
  }

  void OnReply(std::int64_t number, const kube::Reply& reply) {
    if (!reply && !reply.error().IsTransient()) SetError(reply.error().message);
    const Arrival arrival = waiting_.at(number).arrival;
    const Duration waited = Elapsed() - arrival.at;
    const std::string name = reply ? StringAt(*reply, {"status", "gameServerName"}) : "";
    if (name.empty() && RetryLater(number, waited)) return;
    waiting_.erase(number);
    statistics_.RecordWait(waited);
    TimeSeries::Interval& interval = CurrentInterval();
    interval.longest_wait = std::max(interval.longest_wait, waited);
    if (!name.empty()) {
      const Duration length =
          arrival.match.value_or(std::max<Duration>(step_.duration - Elapsed(), 0s));
      return matches_.Start(arrival.at, {step_.request.key.ns, name}, length,
                            arrival.match.has_value());
    }
    ++interval.refused;
    const std::string cause = CauseOfRefusal(reply);
    statistics_.RecordRefusal(arrival.at, cause);
    limits_.OnRefusal(cause);
  }

  std::string CauseOfRefusal(const kube::Reply& reply) {
    if (!reply)
      return step_.via == AllocationRoute::kApi ? "the API did not answer"
                                                : "the allocator service did not answer";
    if ((*reply)["status"]["state"] == "Contention")
      return "others took each matching server first";
    // Finding it reads every server.
    if (Elapsed() >= shortage_good_until_) {
      shortage_ = DescribeShortage(world_, allocation_request_);
      shortage_good_until_ = Elapsed() + 1s;
    }
    return shortage_;
  }

  void CountEndedMatches() {
    const RunningMatches::Ended ended = matches_.TakeEnded();
    statistics_.RecordServed(ended.served);
    if (ended.refused_release) SetError("the sidecar refused release: " + *ended.refused_release);
    for (const Interruption& interruption : ended.interrupted) {
      statistics_.RecordInterruption(interruption.requested_at, interruption.cause);
      ++CurrentInterval().interrupted;
      limits_.OnInterruption(interruption);
    }
  }

  void SetError(const std::string& message) {
    if (!error_) error_ = {included_at_ + "load: " + message, line_};
  }

  StepContext& context_;
  World& world_;
  LoadStep step_;
  std::uint64_t seed_;
  int line_;
  std::string included_at_;
  bool has_try_;
  allocation::AllocationRequest allocation_request_;
  Time start_;
  Arrivals arrivals_;
  std::optional<Arrival> next_arrival_;
  LoadStatistics statistics_;
  LoadLimits limits_;
  RunningMatches matches_;
  IdleServers idle_servers_;
  std::map<std::int64_t, WaitingRequest> waiting_;  // By the request's number.
  std::vector<std::pair<std::int64_t, kube::Reply>> replies_;
  std::string shortage_;
  Duration shortage_good_until_{};
  std::optional<StepFailure> error_;  // Unlike a limit, it ends the run at once.
  Duration next_sample_{};
  Time next_due_;
  bool all_answered_ = false;
  bool finished_ = false;
};

}  // namespace

StepResult<> RunStep(StepContext& context, const LoadStep& step) {
  auto load = std::make_unique<RunningLoad>(context, step, context.NextSeedFor("load"));
  const RunningLoad& running = *load;
  context.StartActivity(std::move(load));
  return context.WaitUntil([&] { return step.background || running.all_answered(); });
}

}  // namespace scrim::scenarios
