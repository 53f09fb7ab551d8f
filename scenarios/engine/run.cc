#include "scenarios/engine/run.h"

#include "scenarios/engine/simulated_world.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

/// Passes before a check that follows an action, so that a state about to change does not pass.
constexpr Duration kSettleTime = 1s;

/// `settled` is whether the step before was a check.
Attempt<> TakeStep(Stage& stage, const Step& step, bool& settled) {
  const StepOptions& options = step.options;
  if (options.at) RETURN_IF_ERROR(stage.Wait(*options.at - stage.trace().Elapsed()));
  stage.trace().Note("step", {{"line", step.line}, {"step", step.verb}});
  if (options.pick) RETURN_IF_ERROR(Perform(stage, *options.pick));

  const auto take = [&]<typename Action>(const Action& action) -> Attempt<> {
    if constexpr (requires { action.timing; }) {
      if (!std::exchange(settled, true)) RETURN_IF_ERROR(stage.Wait(kSettleTime));
      return stage.Check(action.timing, [&stage, &action] { return Probe(stage, action); });
    } else {
      settled = false;
      return Perform(stage, action);
    }
  };
  return std::visit(take, step.action);
}

Attempt<> TakeSteps(Stage& stage, const Scenario& scenario) {
  stage.line = scenario.nodes.line;
  RETURN_IF_ERROR(Perform(stage, std::get<Apply>(scenario.nodes.action)));

  bool settled = false;
  for (const Step& step : scenario.steps) {
    stage.line = step.line;
    stage.trying = step.options.tried;
    Attempt<> taken = TakeStep(stage, step, settled);
    if (taken) continue;
    // `try` excuses neither a broken invariant nor a step in the background.
    if (!stage.trying || stage.world().violation() || taken.error().line != 0) return taken;
    stage.NoteMiss(taken.error());
  }
  return stage.Finish();
}

}  // namespace

RunResult RunIn(World& world, const Scenario& scenario, std::uint64_t seed, Trace& trace,
                const Task& before_settling) {
  Stage stage(world, trace);
  const Attempt<> taken = TakeSteps(stage, scenario).and_then([&] {
    if (before_settling) before_settling();
    world.Settle();
    return stage.Wait(0s);
  });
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
  result.misses = stage.misses();
  result.reached = trace.reached();
  trace.Note("end", {{"passed", result.verdict == Verdict::kPassed}, {"message", result.message}});
  result.trace = trace.TakeLines();
  return result;
}

RunResult Simulate(const Scenario& scenario, std::uint64_t seed, Files& files,
                   TraceOptions tracing) {
  Trace trace(tracing);
  SimulatedWorld world(scenario, seed, files, trace);
  return RunIn(world, scenario, seed, trace);
}

}  // namespace scrim::scenarios
