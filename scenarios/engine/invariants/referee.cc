#include "scenarios/engine/invariants/referee.h"

namespace scrim::scenarios {

template <typename Check>
std::optional<std::string> Referee::FirstFailure(Check check) {
  for (const auto& invariant : invariants_) {
    if (const Result<void> held = check(*invariant); !held)
      return fmt::format("invariant {}: {}", invariant->name(), held.error().message);
  }
  return std::nullopt;
}

void Referee::AfterWrite(const fakes::Change& change) {
  if (!violation_)
    violation_ = FirstFailure([&](Invariant& invariant) { return invariant.AfterWrite(change); });
}

void Referee::AfterPush(const fakes::FakeProxy& proxy, const fakes::Push& push) {
  if (!violation_)
    violation_ =
        FirstFailure([&](Invariant& invariant) { return invariant.AfterPush(proxy, push); });
}

void Referee::AfterAllocation(const Allocation& allocation) {
  if (!violation_)
    violation_ =
        FirstFailure([&](Invariant& invariant) { return invariant.AfterAllocation(allocation); });
}

void Referee::AfterSdkCall(const SdkCall& call) {
  if (!violation_)
    violation_ = FirstFailure([&](Invariant& invariant) { return invariant.AfterSdkCall(call); });
}

void Referee::AwaitRest(EventLoop& loop, const Task& restart) {
  for (const auto& invariant : invariants_) invariant->OnLastStep();
  const Time deadline = loop.Now() + 10min + kQuietTime;
  const auto wait = [&](Duration span) {
    for (const Time end = loop.Now() + span; !violation_ && loop.Now() < end;) loop.RunOnce(end);
  };
  // Always wait once: what the end of a fault sets off has not begun yet.
  Invariant* objector = nullptr;
  for (wait(kQuietTime); !violation_; wait(5s)) {
    // Asking them all reads every object, which is no use while the last objection stands.
    if (objector != nullptr && loop.Now() < deadline && !objector->AtRest()) continue;
    const auto restless = FirstFailure([&objector](Invariant& invariant) {
      objector = &invariant;
      return invariant.AtRest();
    });
    if (!restless) break;
    if (loop.Now() >= deadline) violation_ = *restless + ", 10m after the last step";
  }
  if (violation_) return;
  for (const auto& invariant : invariants_) invariant->OnRestart();
  restart();
  wait(2s);
}

}  // namespace scrim::scenarios
