#include "scenarios/fuzz/inject_faults.h"

#include <algorithm>

#include "kube/meta.h"
#include "model/game_server.h"
#include "scenarios/engine/read/scenario_file.h"
#include "scenarios/engine/scenario_draft.h"
#include "scenarios/engine/scenario_run.h"
#include "scenarios/engine/simulated_world.h"

namespace scrim::scenarios {
namespace {

/// Longer than a change of leader and a back-off.
constexpr Duration kRecoveryTime = 1min;

Json* FindCheck(Json& step) {
  for (const char* verb : {"expect", "request", "xds"}) {
    if (step.contains(verb)) return &step[verb];
  }
  return nullptr;
}

Duration DurationAt(const Json& map, const char* key, Duration fallback) {
  return Decode(map, [&](const Field& field) { return field[key].AsDuration(fallback); })
      .value_or(fallback);
}

/// Binds the server that a fault picks to `$victim`, so that the scenario keeps its own `$it`.
void PickAsVictim(Json& step) {
  step["pick"]["as"] = "victim";
  for (auto& [key, value] : step["fault"].mutable_map()) {
    if (value.text().ends_with("/$it")) value = Split(value.text(), '/')[0] + "/$victim";
  }
}

FaultTargets TargetsIn(const Scenario& scenario, const SearchLimits& limits) {
  FaultTargets targets{
      .nodes = scenario.node_names,
      .watched_kinds = WatchedKinds(scenario),
      .allocator_service = std::ranges::any_of(scenario.steps, UsesAllocatorService),
      .destructive = !limits.strict,
      .allowed_kinds = limits.faults,
      .webhooks = WebhookNames(scenario)};
  for (const fakes::NodePool& pool : scenario.node_pools) {
    for (int i = 1; i <= pool.count; ++i)
      targets.nodes.push_back(fmt::format("{}-{}", pool.name, i));
  }
  std::set<std::string> game_namespaces;
  for (const Step& step : scenario.steps) {
    const auto* apply = std::get_if<ApplyStep>(&step.action);
    if (apply == nullptr) continue;
    for (const Manifest& manifest : apply->manifests) {
      if (manifest.resource.group.ends_with(model::kGameServers.group))
        game_namespaces.insert(kube::KeyOf(manifest.object).ns);
    }
  }
  targets.game_namespaces = {game_namespaces.begin(), game_namespaces.end()};
  return targets;
}

void TimeSteps(Files& files, const Scenario& scenario, FaultableScenario& faultable) {
  const Duration from = std::ranges::max(scenario.invariants, {}, &UserInvariant::from).from;
  Trace trace;
  SimulatedWorld world(scenario, scenario.seed, files, trace);
  ScenarioRun run(world, scenario, scenario.seed, trace);
  bool is_running = run.Start().has_value();
  for (const Step& step : scenario.steps) {
    if (trace.Elapsed() < from) ++faultable.first_checked_step;
    is_running = is_running && run.Run(step).has_value();
  }
  faultable.checked_end = std::chrono::ceil<std::chrono::seconds>(std::max(from, trace.Elapsed()));
}

Json NextFault(FaultPlan& faults, bool strict) {
  Json fault = faults.NextFaultStep();
  if (fault.contains("pick")) PickAsVictim(fault);
  // A step that writes gives up after a minute.
  if (strict && DurationAt(fault["fault"], "for", 0s) > 20s) fault["fault"]["for"] = "20s";
  return fault;
}

Disturbance NextFaultWithRecovery(FaultPlan& faults, const ClusterChanges& changes, bool strict) {
  constexpr Duration kNodeReplacementTime = 5min;
  const Json step = NextFault(faults, strict);
  const Json& fault = step["fault"];
  const bool hits_node =
      fault.contains("spot-reclaim") || fault.contains("node-down") || fault.contains("drain");
  return {step, DurationAt(fault, "for", 10s) + changes.pod_recovery() +
                    (hits_node ? kNodeReplacementTime : 0s)};
}

/// Each has a time of its own, so that leaving one out never brings two others closer.
void AddSpacedDisturbances(const FaultableScenario& faultable, Duration at, bool strict,
                           Random& random, VariedDraft& varied) {
  constexpr Duration kUndoDelay = 20s;
  Json::Elements& steps = varied.draft["steps"].mutable_list();
  FaultPlan faults(random, faultable.targets);
  const ClusterChanges& changes = faultable.changes;
  if (faults.empty() && changes.empty()) return;
  bool has_reclaimed = false;
  for (int left = random.Between(2, 8); left > 0; --left) {
    const bool is_fault = !faults.empty() && (changes.empty() || random.PercentChance(50));
    auto [step, recovery, undo] =
        is_fault ? NextFaultWithRecovery(faults, changes, strict) : changes.Choose(random);
    if (At(step, {"fault"}).contains("spot-reclaim")) {
      if (has_reclaimed) continue;  // Nothing may have replaced the first node.
      has_reclaimed = true;
    }
    step["at"] = FormatDuration(at);
    steps.push_back(step);
    if (!undo.is_null()) {
      undo["at"] = FormatDuration(at + kUndoDelay);
      steps.push_back(undo);
      varied.undone_steps.emplace_back(step, undo);
    }
    at += recovery;
  }
  steps.push_back({{"at", FormatDuration(at)}, {"advance", "1s"}});
}

void AddCloseChanges(const ClusterChanges& changes, FaultPlan& faults, Random& random,
                     Json::Elements& steps) {
  for (int left = changes.empty() ? 0 : random.Below(5); left > 0; --left) {
    if (faults.IsFaultDue()) steps.push_back(NextFault(faults, false));
    const Disturbance change = changes.Choose(random);
    steps.push_back(change.step);
    steps.push_back({{"advance", random.OneOf({"20ms", "300ms", "3s", "20s"})}});
    if (!change.undo.is_null()) steps.push_back(change.undo);
  }
}

}  // namespace

Result<FaultableScenario> MakeFaultableScenario(Files& files, const Scenario& scenario,
                                                const std::string& working_folder,
                                                const SearchLimits& limits) {
  if (scenario.file == "-")
    return Fail("scrim fuzz takes scenarios from files, not from standard input");
  FaultableScenario faultable{scenario.file, StandaloneDraftOf(files, scenario, working_folder),
                              TargetsIn(scenario, limits),
                              ClusterChanges(scenario, limits.strict ? Strings() : limits.changes)};
  if (!scenario.invariants.empty()) TimeSteps(files, scenario, faultable);
  return faultable;
}

VariedDraft InjectFaults(const FaultableScenario& faultable, std::uint64_t seed, bool strict) {
  Random random(seed);
  FaultTargets targets = faultable.targets;
  if (faultable.checked_end) targets.destructive = false;
  FaultPlan faults(random, targets);

  const Json& given = faultable.draft["steps"];
  const std::size_t forced_fault_index = random.Below(given.size());
  VariedDraft varied{faultable.draft};
  varied.draft["seed"] = seed;
  Json::Elements& steps = varied.draft["steps"].mutable_list();
  steps.clear();
  Duration longest_fault{};
  Duration added_time{};
  for (std::size_t i = 0; i < given.size(); ++i) {
    const bool takes_faults = !faults.empty() && i >= faultable.first_checked_step;
    for (bool due = takes_faults && (i == forced_fault_index || faults.IsFaultDue()); due;
         due = faults.IsFaultDue()) {
      const Json& fault = steps.emplace_back(NextFault(faults, strict));
      added_time += DurationAt(fault["fault"], "for", 10s) + kRecoveryTime;
      longest_fault = std::max(longest_fault, DurationAt(fault["fault"], "for", 10s));
      if (random.PercentChance(30))
        steps.push_back({{"advance", random.OneOf({"20ms", "300ms", "3s"})}});
    }
    Json& step = steps.emplace_back(given[i]);
    if (!strict) step["try"] = true;
    // Without an idempotency key, the retry after a lost reply would allocate a second server.
    if (strict && step.contains("allocate") && !step["allocate"].contains("times"))
      step["allocate"].SetIfMissing("key", fmt::format("step-{}", i));
    // Later steps may rely on a check, and so may the user's invariants.
    const bool must_wait = strict || faultable.checked_end;
    if (Json* check = FindCheck(step);
        must_wait && check != nullptr && !check->contains("throughout") && longest_fault > 0s)
      (*check)["within"] = FormatDuration(DurationAt(*check, "within", CheckTiming().duration) +
                                          longest_fault + kRecoveryTime);
    varied.given_steps.push_back(step);
  }

  if (faultable.checked_end) {
    AddSpacedDisturbances(faultable, *faultable.checked_end + added_time, strict, random, varied);
  } else {
    AddCloseChanges(faultable.changes, faults, random, steps);
  }
  return varied;
}

}  // namespace scrim::scenarios
