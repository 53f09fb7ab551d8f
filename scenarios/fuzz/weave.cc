#include "scenarios/fuzz/weave.h"

#include <algorithm>

#include "kube/meta.h"
#include "model/game_server.h"
#include "scenarios/engine/read/scenario_file.h"

namespace scrim::scenarios {
namespace {

/// Longer than a change of leader and a back-off.
constexpr Duration kRecovery = 1min;

void AnchorPaths(Files& files, const std::string& folder, Json& flags) {
  for (Json& flag : flags) {
    const std::string text = StringAt(flag, {});
    const std::size_t value = text.starts_with("--") ? text.find('=') + 1 : 0;
    const std::string path = Resolve(folder, text.substr(value));
    if (!files.IsFolder(path) && files.Read(path)) flag = text.substr(0, value) + path;
  }
}

Json* CheckIn(Json& step) {
  for (const char* verb : {"expect", "request"}) {
    if (step.contains(verb)) return &step[verb];
  }
  return nullptr;
}

Duration SpanAt(const Json& map, const char* key, Duration fallback) {
  return Decode(map, [&](const Field& field) { return field[key].Span(fallback); })
      .value_or(fallback);
}

}  // namespace

Result<Fabric> MakeFabric(Files& files, const Scenario& scenario, const std::string& here) {
  if (scenario.file == "-")
    return Fail("scrim fuzz takes scenarios from files, not from standard input");
  ASSIGN_OR_RETURN(Document document, ReadDocument(files, scenario.file));
  Fabric fabric{
      scenario.file, std::move(document.json), {scenario.node_names, WatchedKinds(scenario)}};
  if (fabric.draft.contains("controller"))
    AnchorPaths(files, Resolve(here, FolderOf(scenario.file)), fabric.draft["controller"]);

  std::set<std::string> game_namespaces;
  for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
    const auto* apply = std::get_if<Apply>(&scenario.steps[i].action);
    if (apply == nullptr) continue;
    Json& objects = fabric.draft["steps"][i]["apply"] = Json::array();
    for (const auto& [resource, object] : apply->manifests) {
      objects.push_back(object);
      if (resource.group.ends_with(model::kGameServers.group))
        game_namespaces.insert(kube::KeyOf(object).ns);
    }
  }
  fabric.terrain.game_namespaces = {game_namespaces.begin(), game_namespaces.end()};
  return fabric;
}

Json Weave(const Fabric& fabric, std::uint64_t seed, bool strict) {
  Dice dice(seed);
  Terrain terrain = fabric.terrain;
  terrain.destructive = !strict;
  FaultPlan faults(dice, terrain);

  const Json& given = fabric.draft["steps"];
  const int certain = dice.Below(given.size());
  Json steps = Json::array();
  Duration longest{};
  for (int i = 0; i < std::ssize(given); ++i) {
    for (bool due = i == certain || faults.Due(); due; due = faults.Due()) {
      Json& fault = steps.emplace_back(faults.Next());
      if (fault.contains("pick")) {  // The scenario may have an `it` of its own.
        fault["pick"]["as"] = "victim";
        fault["fault"]["crash"] = Split(StringAt(fault, {"fault", "crash"}), '/')[0] + "/$victim";
      }
      // A step that writes gives up after a minute.
      if (strict && SpanAt(fault["fault"], "for", 0s) > 20s) fault["fault"]["for"] = "20s";
      longest = std::max(longest, SpanAt(fault["fault"], "for", 10s));
      if (dice.Percent(30)) steps.push_back({{"advance", dice.OneOf({"20ms", "300ms", "3s"})}});
    }
    Json& step = steps.emplace_back(given[i]);
    if (!strict) step["try"] = true;
    // Or the retry after a lost reply would take a second server.
    if (strict && step.contains("allocate") && !step["allocate"].contains("times"))
      step["allocate"].emplace("key", fmt::format("step-{}", i));
    if (Json* check = CheckIn(step);
        strict && check != nullptr && !check->contains("throughout") && longest > 0s)
      (*check)["within"] =
          FormatDuration(SpanAt(*check, "within", Timing().span) + longest + kRecovery);
  }

  Json draft = fabric.draft;
  draft["seed"] = seed;
  draft["steps"] = std::move(steps);
  return draft;
}

}  // namespace scrim::scenarios
