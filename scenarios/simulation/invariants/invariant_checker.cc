#include "scenarios/simulation/invariants/invariant_checker.h"

namespace scrim::scenarios {

template <typename Check>
std::optional<std::string> InvariantChecker::FirstViolation(Check check) {
  for (const auto& invariant : invariants_) {
    if (const Result<void> result = check(*invariant); !result)
      return fmt::format("invariant {}: {}", invariant->name(), result.error().message);
  }
  return std::nullopt;
}

void InvariantChecker::AfterWrite(const fakes::StoreChange& change) {
  if (!violation_)
    violation_ = FirstViolation([&](Invariant& invariant) { return invariant.AfterWrite(change); });
}

void InvariantChecker::AfterPush(const fakes::FakeProxy& proxy, const fakes::Push& push) {
  if (!violation_)
    violation_ =
        FirstViolation([&](Invariant& invariant) { return invariant.AfterPush(proxy, push); });
}

void InvariantChecker::AfterAllocation(const AnsweredAllocation& allocation) {
  if (!violation_)
    violation_ =
        FirstViolation([&](Invariant& invariant) { return invariant.AfterAllocation(allocation); });
}

void InvariantChecker::AfterSdkCall(const SdkCall& call) {
  if (!violation_)
    violation_ = FirstViolation([&](Invariant& invariant) { return invariant.AfterSdkCall(call); });
}

void InvariantChecker::AwaitSteadyState(const Runtime& loop,
                                        const std::function<void(Time)>& wait_until,
                                        const Task& restart) {
  for (const auto& invariant : invariants_) invariant->OnStepsFinished();
  const Time deadline = loop.Now() + 10min + kQuietTime;
  const auto wait = [&](Duration duration) { wait_until(loop.Now() + duration); };
  // Always wait once: the reactions to the end of a fault have not begun yet.
  Invariant* last_failed = nullptr;
  for (wait(kQuietTime); !violation_; wait(5s)) {
    // Checking every invariant reads every object, so skip that while the last failure persists.
    if (last_failed != nullptr && loop.Now() < deadline && !last_failed->CheckSteadyState())
      continue;
    const auto failure = FirstViolation([&last_failed](Invariant& invariant) {
      last_failed = &invariant;
      return invariant.CheckSteadyState();
    });
    if (!failure) break;
    if (loop.Now() >= deadline) violation_ = *failure + ", 10m after the last step";
  }
  if (violation_) return;
  for (const auto& invariant : invariants_) invariant->BeforeControllerRestart();
  restart();
  wait(2s);
}

}  // namespace scrim::scenarios
