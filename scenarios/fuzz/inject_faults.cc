#include "scenarios/fuzz/inject_faults.h"

#include <algorithm>

#include "kube/meta.h"
#include "model/game_server.h"
#include "scenarios/engine/read/scenario_file.h"

namespace scrim::scenarios {
namespace {

/// Longer than a change of leader and a back-off.
constexpr Duration kRecoveryTime = 1min;

void MakeFlagPathsAbsolute(Files& files, const std::string& folder, Json& flags) {
  for (Json& flag : flags.mutable_elements()) {
    const std::string text = flag.text();
    const std::size_t value = text.starts_with("--") ? text.find('=') + 1 : 0;
    const std::string path = ResolvePath(folder, text.substr(value));
    if (!files.IsFolder(path) && files.Read(path)) flag = text.substr(0, value) + path;
  }
}

Json AsPoints(const DemandCurve& curve) {
  Json points;
  for (const auto& [at, rate] : curve)
    points.push_back({{"at", FormatDuration(at)}, {"rate", rate}});
  return points;
}

Json* FindCheck(Json& step) {
  for (const char* verb : {"expect", "request"}) {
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

}  // namespace

Result<FaultableScenario> MakeFaultableScenario(Files& files, const Scenario& scenario,
                                                const std::string& working_folder) {
  if (scenario.file == "-")
    return Fail("scrim fuzz takes scenarios from files, not from standard input");
  FaultableScenario faultable{
      scenario.file, scenario.expanded, {scenario.node_names, WatchedKinds(scenario)}};
  faultable.targets.webhooks = WebhookNames(scenario);
  for (const fakes::NodePool& pool : scenario.node_pools) {
    for (int i = 1; i <= pool.count; ++i)
      faultable.targets.nodes.push_back(fmt::format("{}-{}", pool.name, i));
  }
  if (faultable.draft.contains("controller"))
    MakeFlagPathsAbsolute(files, ResolvePath(working_folder, FolderOf(scenario.file)),
                          faultable.draft["controller"]);

  std::set<std::string> game_namespaces;
  for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
    const auto* load = std::get_if<LoadStep>(&scenario.steps[i].action);
    if (load != nullptr && scenario.expanded["steps"][i]["load"]["demand"].contains("file"))
      faultable.draft["steps"][i]["load"]["demand"] = AsPoints(load->demand);
    const auto* apply = std::get_if<ApplyStep>(&scenario.steps[i].action);
    if (apply == nullptr) continue;
    Json& objects = faultable.draft["steps"][i]["apply"] = Json::array();
    for (const Manifest& manifest : apply->manifests) {
      objects.push_back(manifest.object);
      if (manifest.resource.group.ends_with(model::kGameServers.group))
        game_namespaces.insert(kube::KeyOf(manifest.object).ns);
    }
  }
  faultable.targets.game_namespaces = {game_namespaces.begin(), game_namespaces.end()};
  faultable.targets.allocator_service = std::ranges::any_of(scenario.steps, UsesAllocatorService);
  return faultable;
}

Json InjectFaults(const FaultableScenario& faultable, std::uint64_t seed, bool strict) {
  Random random(seed);
  FaultTargets targets = faultable.targets;
  targets.destructive = !strict;
  FaultPlan faults(random, targets);

  const Json& given = faultable.draft["steps"];
  const int forced_fault_index = random.Below(given.size());
  Json::Elements steps;
  Duration longest_fault{};
  for (int i = 0; i < std::ssize(given); ++i) {
    for (bool due = i == forced_fault_index || faults.IsFaultDue(); due;
         due = faults.IsFaultDue()) {
      Json& fault = steps.emplace_back(faults.NextFaultStep());
      if (fault.contains("pick")) PickAsVictim(fault);
      // A step that writes gives up after a minute.
      if (strict && DurationAt(fault["fault"], "for", 0s) > 20s) fault["fault"]["for"] = "20s";
      longest_fault = std::max(longest_fault, DurationAt(fault["fault"], "for", 10s));
      if (random.PercentChance(30))
        steps.push_back({{"advance", random.OneOf({"20ms", "300ms", "3s"})}});
    }
    Json& step = steps.emplace_back(given[i]);
    if (!strict) step["try"] = true;
    // Without an idempotency key, the retry after a lost reply would allocate a second server.
    if (strict && step.contains("allocate") && !step["allocate"].contains("times"))
      step["allocate"].SetIfMissing("key", fmt::format("step-{}", i));
    if (Json* check = FindCheck(step);
        strict && check != nullptr && !check->contains("throughout") && longest_fault > 0s)
      (*check)["within"] = FormatDuration(DurationAt(*check, "within", CheckTiming().duration) +
                                          longest_fault + kRecoveryTime);
  }

  Json draft = faultable.draft;
  draft["seed"] = seed;
  draft["steps"] = std::move(steps);
  return draft;
}

}  // namespace scrim::scenarios
