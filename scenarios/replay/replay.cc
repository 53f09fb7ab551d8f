#include "scenarios/replay/replay.h"

#include "kube/meta.h"
#include "model/agones_keys.h"
#include "model/game_server.h"
#include "scenarios/engine/scenario_text.h"
#include "scenarios/engine/simulated_world.h"
#include "scenarios/replay/opening.h"
#include "scenarios/replay/retelling.h"

namespace scrim::scenarios {
namespace {

/// What the last event sets off is over by then, unless it is a rollout, and no reservation or
/// health check has run out that the field still had.
constexpr Duration kAfterglow = 5s;

void SkipUnneeded(Capture& capture, const kube::Resource& resource) {
  capture.remarks.Skip(
      fmt::format("{}, which other kinds in the capture make needless", resource.plural));
}

/// `ever` gets each object as it first appears.
void RetellStart(const History& history, Retelling& retelling, FieldState& ever) {
  Json objects = Json::array();
  for (const auto& [resource, object] : history.first) {
    if (!IsNeeded(retelling.capture, resource, *object)) {
      SkipUnneeded(retelling.capture, resource);
      continue;
    }
    const kube::Key key = kube::KeyOf(*object);
    if (!kube::IsDeleting(*object)) retelling.field.Set(resource, key, object);
    ever.Set(resource, key, object);
    objects.push_back(ForRestoring(*object));
    if (resource.Is(model::kGameServers))
      objects.back()["metadata"]["labels"][kStandsForLabel] = key.name;
  }
  if (!objects.empty()) retelling.steps.push_back({{"apply", std::move(objects)}});
}

/// Returns how many changes needed no step.
std::size_t RetellChanges(const History& history, Retelling& retelling, FieldState& ever) {
  std::size_t left_out = 0;
  for (const FieldChange& change : history.changes) {
    const Json& object = change.after != nullptr ? *change.after : *change.before;
    if (!IsNeeded(retelling.capture, change.resource, object)) {
      SkipUnneeded(retelling.capture, change.resource);
      continue;
    }
    const std::size_t steps = retelling.steps.size();
    if (change.resource.Is(model::kGameServers)) {
      RetellServer(retelling, change);
    } else if (change.resource.Is(kube::kPods) &&
               StringAt(object, {"metadata", "labels", model::kRoleLabel}) ==
                   model::kGameServerRole) {
      RetellGamePod(retelling, change);
    } else {
      RetellObject(retelling, change);
    }
    left_out += retelling.steps.size() == steps ? 1 : 0;
    retelling.field.Set(change.resource, change.key, change.after);
    if (change.before == nullptr) ever.Set(change.resource, change.key, change.after);
  }
  return left_out;
}

std::string Section(const char* heading, const std::map<std::string, std::size_t>& remarks) {
  constexpr std::size_t kMostShown = 20;
  std::string text;
  std::size_t shown = 0;
  for (const auto& [what, count] : remarks) {
    if (shown++ == kMostShown)
      return text + fmt::format("{}: {} more\n", heading, remarks.size() - kMostShown);
    text += fmt::format("{}: {}{}\n", heading, OneLine(what),
                        count == 1 ? "" : fmt::format(" ({})", count));
  }
  return text;
}

}  // namespace

Result<Replay> Replay::Prepare(Files& files, const Options& options) {
  Replay replay;
  replay.files_ = &files;
  const Writers writers(options.old_controller);
  ASSIGN_OR_RETURN(replay.capture_, ReadCapture(files, options.paths, writers));
  Capture& capture = replay.capture_;
  History history = PieceTogether(capture);
  GuessSets(history, capture);

  Retelling retelling{capture, writers, history.start};
  FieldState ever;
  RetellStart(history, retelling, ever);
  const std::size_t restored = retelling.steps.empty() ? 0 : retelling.steps[0]["apply"].size();
  const std::size_t left_out = RetellChanges(history, retelling, ever);
  const Duration span = std::chrono::floor<std::chrono::milliseconds>(history.end - history.start);
  replay.summary_ = fmt::format(
      "starts at {} with {}; {} in {}\n", FormatTime(history.start), Counted(restored, "object"),
      Counted(retelling.steps.size() - (restored > 0 ? 1 : 0), "step"), FormatDuration(span));
  if (left_out > 0)
    replay.summary_ +=
        fmt::format("left out: {} that the old controller made, or that follow from others\n",
                    Counted(left_out, "change"));
  retelling.steps.push_back(
      {{"at", FormatDuration(span)}, {"advance", FormatDuration(kAfterglow)}});

  Json& draft = replay.draft_ = {{"scenario", 1},
                                 {"name", "A replay of " + Join(options.paths)},
                                 {"seed", 1},
                                 {"start", FormatMicroTime(history.start)},
                                 {"steps", std::move(retelling.steps)}};
  if (const Strings flags = GuessFlags(history, capture, options.controller_flags); !flags.empty())
    draft["controller"] = flags;
  if (Json games = GuessGames(history, capture.remarks); !games.empty())
    draft["games"] = std::move(games);
  if (capture.Covers(kube::kNodes)) {
    draft["nodes"] = Json::array();
  } else {
    capture.remarks.Guess("a node, as the capture has none");
  }

  if (options.redact) draft = Redacted(std::move(draft));
  ASSIGN_OR_RETURN(replay.scenario_, ReadDraft(files, options.file, draft));
  replay.field_ = TallyField(ever, retelling.field, replay.scenario_.controller.gateway);
  return replay;
}

Replay::Outcome Replay::Run(std::uint64_t seed, TraceOptions tracing) const {
  Trace trace(tracing);
  SimulatedWorld world(scenario_, seed, *files_, trace);
  Outcome outcome;
  outcome.result = RunIn(world, scenario_, seed, trace, [&] {
    outcome.comparison = Compare(field_, TallyWorld(world, field_), capture_);
  });
  return outcome;
}

std::string Replay::Text(std::uint64_t seed) const {
  Json draft = draft_;
  draft["seed"] = seed;
  for (Json& check : ChecksFor(field_, capture_)) draft["steps"].push_back(std::move(check));
  return TextOf(draft);
}

std::string Replay::Describe(const Outcome& outcome) const {
  Remarks remarks = capture_.remarks;
  for (const std::string& guess : outcome.result.guesses) remarks.Guess(guess);
  std::map<std::string, std::size_t> missed;
  for (const Failure& miss : outcome.result.misses)
    ++missed[fmt::format("line {}: {}", miss.line, miss.message)];

  std::map<std::string, std::size_t> sources;
  for (const std::string& source : capture_.sources) ++sources[source];
  return Section("read", sources) + summary_ + Section("guessed", remarks.guessed) +
         Section("skipped", remarks.skipped) + Section("missed", missed) +
         (outcome.comparison.table.empty() ? "" : "\n" + outcome.comparison.table);
}

}  // namespace scrim::scenarios
