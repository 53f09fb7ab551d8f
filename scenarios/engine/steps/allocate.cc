#include "scenarios/engine/match.h"
#include "scenarios/engine/patient_api.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

/// An `expect` sees the true state, which reaches the allocators a moment later.
constexpr Duration kCatchUpTime = 100ms;

Attempt<> JudgeAllocation(const Allocate& step, const std::string& action, const kube::Reply& reply,
                          Redaction redaction) {
  RETURN_IF_ERROR(
      Judge(action, reply ? Result<void>() : Fail("{}", reply.error().message), step.rejected));
  if (!reply) return {};
  if (const std::string& state = StringAt(*reply, {"status", "state"}); state != step.state)
    return Failed("{}: want {}, have {}", action, step.state, state);
  if (const auto mismatch = Mismatch(step.has, *reply, redaction))
    return Failed("{}: the reply's {}", action, *mismatch);
  return {};
}

}  // namespace

Attempt<> Perform(Stage& stage, const Allocate& step) {
  if (!stage.trying) RETURN_IF_ERROR(stage.Wait(kCatchUpTime));
  std::vector<kube::Reply> replies;
  std::vector<Handle> calls;
  calls.reserve(step.times);
  for (int i = 0; i < step.times; ++i) {
    calls.push_back(
        SendPatiently(stage.world().loop(), stage.world().api(), step.request,
                      [&replies](kube::Reply reply) { replies.push_back(std::move(reply)); }));
  }
  RETURN_IF_ERROR(stage.WaitUntil([&] { return replies.size() == calls.size(); }));
  for (std::size_t i = 0; i < replies.size(); ++i) {
    const std::string action =
        step.times == 1 ? "allocate" : fmt::format("allocate, reply {} of {}", i + 1, step.times);
    RETURN_IF_ERROR(JudgeAllocation(step, action, replies[i], stage.trace().RedactionOf()));
  }
  if (!step.as.empty()) stage.Bind(step.as, model::kGameServers, kube::KeyOf(*replies[0]));
  return {};
}

}  // namespace scrim::scenarios
