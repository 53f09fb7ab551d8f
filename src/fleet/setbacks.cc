#include "fleet/setbacks.h"

#include "fleet/roll.h"

namespace scrim::fleet {
namespace {

using model::State;

/// So many waves may be bad luck, and are replaced at once.
constexpr int kFreeWaves = 2;

constexpr Duration kForgetAfter = 10min;

bool IsFailure(const model::GameServer& before, const model::GameServer& after, Time now) {
  const std::string why = ValueOf(after.annotations, model::kEndedAnnotation);
  if (!IsIdle(before) || !IsFinal(after.status.state) || WasAllocated(after) ||
      why == model::kDismissed || why == model::kNodeDown)
    return false;
  return before.status.state != State::kReady || now < before.created.value_or(now) + kProbation;
}

}  // namespace

void Setbacks::Note(const model::GameServer& before, const model::GameServer& after, Time now) {
  if (!IsFailure(before, after, now)) return;
  if (now > std::exchange(last_failure_, now) + kForgetAfter) waves_ = 0;
  // A server belongs to a new wave if it was made since the last one. Its stamp has whole seconds.
  if (waves_ == 0 || before.created >= std::chrono::floor<std::chrono::seconds>(last_wave_)) {
    ++waves_;
    last_wave_ = now;
  }
  const bool refused = after.status.state == State::kError;
  if (waves_ > kFreeWaves) {
    const int doublings = std::min(waves_ - kFreeWaves - 1, 10);
    resting_[after.meta.uid] = now + std::min(kFirstRest * (1 << doublings), kLongestRest);
  } else if (!refused) {
    return;
  }
  const std::string why = ValueOf(after.annotations, model::kEndedAnnotation);
  trouble_ = {refused ? "FailedCreate" : "BackOff",
              fmt::format("New servers end as {}{}{}", NameOf(after.status.state),
                          why.empty() ? "" : ": ", why)};
}

void Setbacks::Describe(Time now, Member& member) {
  std::erase_if(resting_, [now](const auto& entry) { return entry.second <= now; });
  member.resting = resting_;
  member.trouble = trouble_;
  member.backs_off = trouble_ && waves_ > kFreeWaves;
}

}  // namespace scrim::fleet
