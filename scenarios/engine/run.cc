#include "scenarios/engine/run.h"

#include "scenarios/engine/simulated_world.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

/// A check that follows an action waits this long, so that a state about to change does not pass.
constexpr Duration kDelayBeforeCheck = 1s;

StepResult<> RunStepWithOptions(StepContext& context, const Step& step, bool& previous_was_check) {
  const StepOptions& options = step.options;
  if (options.at) RETURN_IF_ERROR(context.Wait(*options.at - context.trace().Elapsed()));
  context.trace().Record("step", {{"line", step.line}, {"step", step.verb}});
  if (options.pick) RETURN_IF_ERROR(RunStep(context, *options.pick));

  const auto run_action = [&]<typename Action>(const Action& action) -> StepResult<> {
    if constexpr (requires { action.timing; }) {
      if constexpr (std::is_same_v<Action, ExpectStep>) {
        if (context.world().store() != nullptr)
          context.not_simulated.AddCheck(action.ref.resource, action.has);
      }
      const bool follows_action = !previous_was_check;
      previous_was_check = true;
      if (follows_action) RETURN_IF_ERROR(context.Wait(kDelayBeforeCheck));
      return context.RunCheck(action.timing,
                              [&context, &action] { return EvaluateCheck(context, action); });
    } else {
      previous_was_check = false;
      return RunStep(context, action);
    }
  };
  return std::visit(run_action, step.action);
}

StepResult<> RunSteps(StepContext& context, const Scenario& scenario) {
  context.line = scenario.nodes.line;
  RETURN_IF_ERROR(RunStep(context, std::get<ApplyStep>(scenario.nodes.action)));
  context.meter.emplace(context.world(), scenario.node_pools, context.trace().Elapsed());

  bool previous_was_check = false;
  for (const Step& step : scenario.steps) {
    context.line = step.line;
    context.included_at = step.included_at;
    context.subjects.clear();
    context.has_try = step.options.has_try;
    StepResult<> step_result = RunStepWithOptions(context, step, previous_was_check);
    if (step_result) continue;
    // `try` covers neither a violated invariant nor the failure of a step in the background.
    if (!context.has_try || context.world().violation() || step_result.error().line != 0)
      return step_result;
    context.RecordFailedTry(step_result.error());
  }
  return context.WaitForBackgroundWork();
}

void AddFigures(StepContext& context, const Scenario& scenario, RunResult& result) {
  for (const auto& activity : context.activities()) result.loads.push_back(activity->Results());
  if (!context.meter) return;
  context.meter->CurrentInterval();
  if (context.world().store() != nullptr) result.usage = context.meter->usage();
  if (result.loads.empty() && scenario.node_pools.empty()) return;
  result.series = context.meter->series();
  context.trace().Record("usage", {{"from_us", result.series.start / 1us}});
}

/// A broken invariant or a mistake comes first, and otherwise what happened earliest.
std::optional<StepFailure> ChooseFailure(StepContext& context, const StepResult<>& of_steps) {
  std::optional<StepFailure> failure;
  const bool is_violation = context.world().violation().has_value();
  if (!of_steps) {
    failure = of_steps.error();
    if (is_violation) {
      failure->subjects = ObjectsNamedIn(failure->message);
    } else if (failure->line == 0) {
      failure->message.insert(0, context.included_at);
      if (failure->subjects.empty()) failure->subjects = context.subjects;
    }
    context.Diagnose(*failure);
    if (is_violation || failure->invalid_scenario) return failure;
  }
  for (const auto& activity : context.activities()) {
    std::optional<StepFailure> exceeded = activity->ExceededLimit();
    if (exceeded && (!failure || exceeded->at <= failure->at)) failure = std::move(exceeded);
  }
  return failure;
}

Parameters RedactParameters(Parameters parameters) {
  for (auto& [name, parameter] : parameters) {
    if (!parameter.is_secret) continue;
    parameter.value = "redacted";
    if (parameter.override_text) parameter.override_text = "redacted";
  }
  return parameters;
}

}  // namespace

RunResult RunScenario(World& world, const Scenario& scenario, std::uint64_t seed, Trace& trace,
                      const Task& before_settling, const std::function<bool()>& is_cancelled) {
  StepContext context(world, trace, seed, is_cancelled);
  const StepResult<> of_steps = RunSteps(context, scenario);
  RunResult result{
      .seed = seed,
      .parameters = trace.redacts() ? RedactParameters(scenario.parameters) : scenario.parameters,
      .ran_all_steps = of_steps.has_value()};
  AddFigures(context, scenario, result);
  context.meter.reset();
  std::optional<StepFailure> failure = ChooseFailure(context, of_steps);
  if (!failure) {
    if (before_settling) before_settling();
    world.Settle();
    failure = ChooseFailure(context, context.Wait(0s));
  }
  result.line = failure && failure->line != 0 ? failure->line : context.line;
  result.elapsed = failure ? *failure->at : trace.Elapsed();
  if (failure) {
    result.verdict = failure->invalid_scenario ? RunVerdict::kInvalidScenario : RunVerdict::kFailed;
    if (is_cancelled && is_cancelled()) result.verdict = RunVerdict::kSkipped;
    result.message = std::move(failure->message);
    result.causes = std::move(failure->causes);
    result.last_changes = std::move(failure->last_changes);
  } else {
    result.unfilled_workloads = DescribeUnfilledWorkloads(world, trace.recent_changes());
  }
  for (const Json& node : world.Read(kube::kNodes, {}).value_or(std::vector<Json>()))
    context.not_simulated.AddNode(node, world.WasCrowded(kube::KeyOf(node).name));
  for (const std::string& origin : world.undeclared_webhooks())
    context.not_simulated.AddWebhook(origin);
  result.not_simulated = std::move(context.not_simulated);
  result.guessed_objects = trace.guessed_objects();
  result.failed_tries = context.failed_tries();
  result.coverage_points = trace.coverage_points();
  trace.Record("end",
               {{"passed", result.verdict == RunVerdict::kPassed}, {"message", result.message}});
  result.trace = trace.TakeLines();
  return result;
}

RunResult Simulate(const Scenario& scenario, std::uint64_t seed, Files& files, TraceOptions tracing,
                   const std::function<bool()>& is_cancelled) {
  Trace trace(tracing);
  SimulatedWorld world(scenario, seed, files, trace);
  return RunScenario(world, scenario, seed, trace, nullptr, is_cancelled);
}

}  // namespace scrim::scenarios
