#include <algorithm>

#include "kube/meta.h"
#include "model/game_server.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

/// The servers that match the first selector that matches any.
std::vector<kube::Key> PickCandidates(World& world, const PickOption& pick) {
  const auto servers =
      world.Read(model::kGameServers, {.ns = pick.ns}).value_or(std::vector<Json>());
  std::vector<kube::Key> found;
  for (const kube::Selector& selector : pick.selectors) {
    for (const Json& server : servers) {
      const bool in_state =
          pick.states.empty() ||
          std::ranges::count(pick.states, StringAt(server, {"status", "state"})) > 0;
      if (in_state && !kube::IsDeleting(server) && selector.Matches(kube::LabelsOf(server)))
        found.push_back(kube::KeyOf(server));
    }
    if (!found.empty()) break;
  }
  return found;
}

}  // namespace

StepResult<> RunStep(StepContext& context, const PickOption& pick) {
  EventLoop& loop = context.world().loop();
  for (const Time deadline = loop.Now() + pick.within;;) {
    if (const std::vector<kube::Key> found = PickCandidates(context.world(), pick);
        !found.empty()) {
      context.BindVariable(pick.as, model::kGameServers, found[loop.Random() % found.size()]);
      return {};
    }
    if (loop.Now() >= deadline) {
      context.subjects = {{model::kGameServers, {.ns = pick.ns}}};
      return FailStep("pick: no {}GameServer matches (within {})",
                      pick.states.empty() ? "" : Join(pick.states, " or ") + " ",
                      FormatDuration(pick.within));
    }
    RETURN_IF_ERROR(context.Wait(std::min<Duration>(50ms, deadline - loop.Now())));
  }
}

}  // namespace scrim::scenarios
