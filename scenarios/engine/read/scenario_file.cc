#include "scenarios/engine/read/scenario_file.h"

#include <limits>

#include "model/autoscaler.h"
#include "scenarios/engine/read/manifests.h"
#include "scenarios/engine/read/steps.h"

namespace scrim::scenarios {
namespace {

constexpr int kFormatVersion = 1;

std::map<std::string, fakes::GameScript> ReadGames(const Field& games) {
  const auto optional_span = [](const Field& field) {
    return field.present() ? std::optional(field.Span()) : std::nullopt;
  };
  std::map<std::string, fakes::GameScript> scripts;
  for (const Field& game : games.Items()) {
    game.AllowOnly({"image", "readyAfter", "silentAfter", "exitAfter", "exitCode"});
    if (game["exitCode"].present()) game.Required("exitAfter");
    const bool never = game["readyAfter"].json() == "never";
    const fakes::GameScript script{never ? std::nullopt : optional_span(game["readyAfter"]), never,
                                   optional_span(game["silentAfter"]),
                                   optional_span(game["exitAfter"]),
                                   game["exitCode"].Int(0, 0, 255)};
    if (!scripts.emplace(game.Required("image").String(), script).second)
      game["image"].Invalid("is listed twice");
  }
  return scripts;
}

Strings ReadFlags(const Field& flags) {
  for (const Field& flag : flags.Items()) {
    const std::string name = Split(flag.String(), '=')[0];
    const bool of_process = name.starts_with("--xds-") || name.starts_with("--kube") ||
                            name.starts_with("--apiserver-") || name == "--dry-run" ||
                            name == "--http-address" || name == "--context" || name == "--help" ||
                            name == "-h" || name == "--version";
    if (name == "--enable")
      flag.Refuse("--enable is not allowed here: a scenario runs every component");
    if (of_process) flag.Refuse(name + " has no meaning in a scenario");
  }
  return flags.StringList();
}

/// Reads all but the steps, and returns the controller's flags.
Strings ReadHeader(const Field& root, Scenario& scenario) {
  // A newer format may have keys that we do not know, so its version is the thing to report.
  if (const int version = root["scenario"].Int(kFormatVersion); version != kFormatVersion) {
    root["scenario"].Refuse(fmt::format("this is scenario format {}, and Scrim {} reads format {}",
                                        version, Version(), kFormatVersion));
  }
  root.AllowOnly({"scenario", "name", "seed", "start", "controller", "nodes", "games", "steps"});
  if (!root["scenario"].present()) root.Refuse("a scenario starts with \"scenario: 1\"");
  if (root["steps"].Items().empty()) root["steps"].Refuse("a scenario needs steps");
  scenario.name = root["name"].String();
  scenario.seed = root["seed"].Int64(1, 0, std::numeric_limits<std::int64_t>::max());
  scenario.start = root["start"].Moment();
  using std::chrono::sys_days, std::chrono::year;
  if (scenario.start && (scenario.start < sys_days(year(2000) / 1 / 1) ||
                         scenario.start >= sys_days(year(2200) / 1 / 1)))
    root["start"].Invalid("must be in the years 2000 to 2199");
  scenario.nodes = {1, "nodes", ReadNodes(root["nodes"], scenario)};
  scenario.games = ReadGames(root["games"]);
  return ReadFlags(root["controller"]);
}

Result<void> Configure(const Strings& arguments, Files& files, Scenario& scenario) {
  app::ControllerOptions options;
  app::GatewayOptions& gateway = options.gateway;
  gateway.folder = FolderOf(scenario.file);
  Flags flags("scrim-controller", "");
  options.AddTo(flags);
  RETURN_IF_ERROR(flags.Parse(arguments));
  if (!gateway.whitelist_file.empty())
    scenario.named_files.push_back(Resolve(gateway.folder, gateway.whitelist_file));
  ASSIGN_OR_RETURN(scenario.controller, app::ControllerConfig::Load(options, files));
  return {};
}

// Manifests come first, because a step may name a kind that only a later step applies.
Result<void> ReadSteps(const Document& document, Files& files, Scenario& scenario) {
  const Document steps = document.Part({"steps"});
  std::vector<Document> parts;
  for (std::size_t i = 0; i < steps.json.size(); ++i) {
    const Document& part = parts.emplace_back(steps.Part({std::to_string(i)}));
    Step& step = scenario.steps.emplace_back(Step{part.PositionOf({}).line});
    ASSIGN_OR_RETURN(step.verb, part.As(ReadVerb));
    ASSIGN_OR_RETURN(step.options, part.As(ReadStepOptions));
    if (step.verb != "apply") continue;
    ASSIGN_OR_RETURN(step.action, ReadApply(part, files, scenario));
  }
  StepContext context{scenario.kinds, WatchedKinds(scenario)};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Step& step = scenario.steps[i];
    if (step.options.pick) context.bound.insert(step.options.pick->as);
    if (step.verb != "apply") {
      ASSIGN_OR_RETURN(step.action, parts[i].As([&](const Field& field) {
        return ReadAction(field, step.verb, context);
      }));
    }
    if (const auto* apply = std::get_if<Apply>(&step.action)) context.bound.insert(apply->as);
    if (const auto* allocate = std::get_if<Allocate>(&step.action))
      context.bound.insert(allocate->as);
    context.bound.erase("");
  }
  return {};
}

}  // namespace

Strings WatchedKinds(const Scenario& scenario) {
  return {kube::kServices.Name(),     scenario.controller.gateway.EndpointsResource().Name(),
          kube::kNodes.Name(),        kube::kPods.Name(),
          model::kGameServers.Name(), kube::kLeases.Name(),
          model::kFleets.Name(),      model::kGameServerSets.Name(),
          model::kAutoscalers.Name()};
}

Result<Scenario> ReadScenario(Files& files, const std::string& path) {
  ASSIGN_OR_RETURN(const Document document, ReadDocument(files, path));
  return ReadScenario(files, document);
}

Result<Scenario> ReadScenario(Files& files, const Document& document) {
  Scenario scenario{.file = document.file == "<stdin>" ? "-" : document.file};
  ASSIGN_OR_RETURN(const Strings flags,
                   document.As([&](const Field& root) { return ReadHeader(root, scenario); }));
  if (const auto configured = Configure(flags, files, scenario); !configured) {
    return Fail("{}: {}", document.Place({"controller"}), configured.error().message);
  }
  RETURN_IF_ERROR(ReadSteps(document, files, scenario));
  return scenario;
}

}  // namespace scrim::scenarios
