#include "scenarios/engine/run.h"

#include "scenarios/engine/simulated_world.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

/// Passes before a check that follows an action, so that a state about to change does not pass.
constexpr Duration kSettleTime = 1s;

Attempt<> TakeSteps(Stage& stage, const Scenario& scenario, Trace& trace) {
  stage.line = scenario.nodes.line;
  RETURN_IF_ERROR(Perform(stage, std::get<Apply>(scenario.nodes.action)));
  bool settled = false;
  for (const Step& step : scenario.steps) {
    stage.line = step.line;
    trace.Note("step", {{"line", step.line}, {"step", step.verb}});
    const auto take = [&]<typename Action>(const Action& action) -> Attempt<> {
      if constexpr (requires { action.timing; }) {
        if (!std::exchange(settled, true)) RETURN_IF_ERROR(stage.Wait(kSettleTime));
        return stage.Check(action.timing, [&stage, &action] { return Probe(stage, action); });
      } else {
        settled = false;
        return Perform(stage, action);
      }
    };
    RETURN_IF_ERROR(std::visit(take, step.action));
  }
  RETURN_IF_ERROR(stage.Finish());
  stage.world().Settle();
  return stage.Wait(0s);
}

}  // namespace

RunResult RunIn(World& world, const Scenario& scenario, std::uint64_t seed, Trace& trace) {
  Stage stage(world);
  const Attempt<> taken = TakeSteps(stage, scenario, trace);
  RunResult result{.seed = seed, .line = stage.line, .reports = stage.Reports()};
  if (!taken) {
    const Failure& failure = taken.error();
    result.verdict = failure.mistake ? Verdict::kMistake : Verdict::kFailed;
    result.message = failure.message;
    result.last_changes = trace.Recent();
    if (failure.line != 0) result.line = failure.line;
  }
  result.at = trace.Elapsed();
  result.guesses = trace.guesses();
  trace.Note("end", {{"passed", result.verdict == Verdict::kPassed}, {"message", result.message}});
  result.trace = trace.TakeLines();
  return result;
}

RunResult Simulate(const Scenario& scenario, std::uint64_t seed, Files& files, bool with_trace) {
  Trace trace(with_trace);
  SimulatedWorld world(scenario, seed, files, trace);
  return RunIn(world, scenario, seed, trace);
}

}  // namespace scrim::scenarios
