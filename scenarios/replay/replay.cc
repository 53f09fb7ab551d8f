#include "scenarios/replay/replay.h"

#include "kube/meta.h"
#include "model/agones_keys.h"
#include "model/game_server.h"
#include "scenarios/engine/scenario_draft.h"
#include "scenarios/engine/simulated_world.h"
#include "scenarios/replay/scenario_setup.h"
#include "scenarios/replay/step_builder.h"
#include "scenarios/simulation/guessed_objects.h"

namespace scrim::scenarios {
namespace {

/// How long a replay runs on after the last event. The effects of that event are over by then,
/// except for a rollout, and no reservation or health check of the captured cluster has expired.
constexpr Duration kSettleTime = 5s;

void SkipUnneeded(Capture& capture, const kube::Resource& resource) {
  capture.caveats.Skip(
      fmt::format("{}, which other kinds in the capture make needless", resource.plural));
}

/// `first_versions` gets each object as it first appears.
void AddInitialObjectsStep(const CapturedHistory& history, StepBuilder& builder,
                           CapturedState& first_versions) {
  Json::Elements objects;
  for (const auto& [resource, object] : history.initial_objects) {
    if (!IsNeededInReplay(builder.capture, resource, object)) {
      SkipUnneeded(builder.capture, resource);
      continue;
    }
    const kube::Key key = kube::KeyOf(object);
    if (!kube::IsDeleting(object)) builder.state.Set(resource, key, object);
    first_versions.Set(resource, key, object);
    objects.push_back(ManifestForRestore(object));
    if (resource.Is(model::kGameServers))
      objects.back()["metadata"]["labels"][kCapturedNameLabel] = key.name;
  }
  // What restored objects refer to is guessed as they are restored.
  std::vector<Json> later;
  for (const CapturedChange& change : history.changes) {
    if (change.resource.group == model::kGameServers.group) later.push_back(change.after);
  }
  for (Json& guess : GuessReferencedObjects(later, "")) {
    builder.capture.caveats.NoteGuess(DescribeReferencedObject(guess));
    objects.push_back(std::move(guess));
  }
  if (!objects.empty()) builder.steps.push_back({{"apply", std::move(objects)}});
}

/// Returns how many changes needed no step.
std::size_t AddChangeSteps(const CapturedHistory& history, StepBuilder& builder,
                           CapturedState& first_versions) {
  std::size_t left_out = 0;
  for (const CapturedChange& change : history.changes) {
    const Json& object = change.after != nullptr ? change.after : change.before;
    if (!IsNeededInReplay(builder.capture, change.resource, object)) {
      SkipUnneeded(builder.capture, change.resource);
      continue;
    }
    const std::size_t steps = builder.steps.size();
    if (change.resource.Is(model::kGameServers)) {
      AddServerSteps(builder, change);
    } else if (change.resource.Is(kube::kPods) &&
               StringAt(object, {"metadata", "labels", model::kRoleLabel}) ==
                   model::kGameServerRole) {
      AddGamePodSteps(builder, change);
    } else {
      AddObjectSteps(builder, change);
    }
    left_out += builder.steps.size() == steps ? 1 : 0;
    builder.state.Set(change.resource, change.key, change.after);
    if (change.before == nullptr) first_versions.Set(change.resource, change.key, change.after);
  }
  return left_out;
}

std::string FormatSection(const char* heading, const std::map<std::string, std::size_t>& caveats) {
  constexpr std::size_t kMaxShown = 20;
  std::string text;
  std::size_t shown = 0;
  for (const auto& [what, count] : caveats) {
    if (shown == kMaxShown)
      return text + fmt::format("{}: {} more\n", heading, caveats.size() - kMaxShown);
    ++shown;
    text += fmt::format("{}: {}{}\n", heading, OneLine(what),
                        count == 1 ? "" : fmt::format(" ({})", count));
  }
  return text;
}

}  // namespace

Result<Replay> Replay::Prepare(Files& files, const Options& options) {
  Replay replay;
  replay.files_ = &files;
  const WriterClassifier classifier(options.old_controller);
  ASSIGN_OR_RETURN(replay.capture_, ReadCapture(files, options.paths, classifier));
  Capture& capture = replay.capture_;
  CapturedHistory history = BuildHistory(capture);
  AddMissingSets(history, capture);

  StepBuilder builder{capture, classifier, history.start};
  CapturedState first_versions;
  AddInitialObjectsStep(history, builder, first_versions);
  const std::size_t restored = builder.steps.empty() ? 0 : builder.steps[0]["apply"].size();
  const std::size_t left_out = AddChangeSteps(history, builder, first_versions);
  const Duration span = std::chrono::floor<std::chrono::milliseconds>(history.end - history.start);
  replay.summary_ = fmt::format(
      "starts at {} with {}; {} in {}\n", FormatTime(history.start), Pluralize(restored, "object"),
      Pluralize(builder.steps.size() - (restored > 0 ? 1 : 0), "step"), FormatDuration(span));
  if (left_out > 0)
    replay.summary_ +=
        fmt::format("left out: {} that the old controller made, or that follow from others\n",
                    Pluralize(left_out, "change"));
  builder.steps.push_back({{"at", FormatDuration(span)}, {"advance", FormatDuration(kSettleTime)}});

  Json& draft = replay.draft_;
  draft = {{"scenario", 1},
           {"name", "A replay of " + Join(options.paths)},
           {"seed", 1},
           {"start", FormatMicroTime(history.start)},
           {"steps", std::move(builder.steps)}};
  if (const Strings flags = GuessControllerFlags(history, capture, options.controller_flags);
      !flags.empty())
    draft["controller"] = flags;
  if (Json games = GuessGameScripts(history, capture.caveats); !games.empty())
    draft["games"] = std::move(games);
  if (capture.Covers(kube::kNodes)) {
    draft["nodes"] = Json::array();
  } else {
    capture.caveats.NoteGuess("a node, as the capture has none");
  }

  if (options.redact) draft = RedactDraft(std::move(draft));
  ASSIGN_OR_RETURN(replay.scenario_, ReadDraft(files, options.file, draft));
  replay.captured_end_state_ =
      CapturedEndState(first_versions, builder.state, replay.scenario_.controller.gateway);
  return replay;
}

Replay::ComparedRun Replay::Run(std::uint64_t seed, TraceOptions tracing) const {
  Trace trace(tracing);
  SimulatedWorld world(scenario_, seed, *files_, trace);
  ComparedRun run;
  run.result = RunScenario(world, scenario_, seed, trace, [&] {
    run.comparison = CompareEndStates(captured_end_state_,
                                      ReplayedEndState(world, captured_end_state_), capture_);
  });
  return run;
}

std::string Replay::ScenarioText(std::uint64_t seed) const {
  Json draft = draft_;
  draft["seed"] = seed;
  const Json checks = StepsExpecting(captured_end_state_, capture_);
  for (const Json& check : checks.elements()) draft["steps"].push_back(check);
  return DraftToYaml(draft);
}

std::string Replay::Describe(const ComparedRun& run) const {
  ReplayCaveats caveats = capture_.caveats;
  for (const std::string& guess : run.result.guessed_objects) caveats.NoteGuess(guess);
  std::map<std::string, std::size_t> missed;
  for (const StepFailure& miss : run.result.failed_tries)
    ++missed[fmt::format("line {}: {}", miss.line, miss.message)];

  std::map<std::string, std::size_t> sources;
  for (const std::string& source : capture_.sources) ++sources[source];
  return FormatSection("read", sources) + summary_ + FormatSection("guessed", caveats.guessed) +
         FormatSection("skipped", caveats.skipped) + FormatSection("missed", missed) +
         (run.comparison.table.empty() ? "" : "\n" + run.comparison.table);
}

}  // namespace scrim::scenarios
