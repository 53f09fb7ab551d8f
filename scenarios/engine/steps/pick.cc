#include <algorithm>

#include "kube/meta.h"
#include "model/game_server.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

/// Those of the first selector that has any.
std::vector<kube::Key> Candidates(World& world, const Pick& pick) {
  const auto servers =
      world.Read(model::kGameServers, {.ns = pick.ns}).value_or(std::vector<kube::ObjectPtr>());
  std::vector<kube::Key> found;
  for (const kube::Selector& selector : pick.selectors) {
    for (const kube::ObjectPtr& server : servers) {
      const bool in_state =
          pick.states.empty() ||
          std::ranges::count(pick.states, StringAt(*server, {"status", "state"})) > 0;
      if (in_state && !kube::IsDeleting(*server) && selector.Matches(kube::LabelsOf(*server)))
        found.push_back(kube::KeyOf(*server));
    }
    if (!found.empty()) break;
  }
  return found;
}

}  // namespace

Attempt<> Perform(Stage& stage, const Pick& pick) {
  EventLoop& loop = stage.world().loop();
  for (const Time deadline = loop.Now() + pick.within;;) {
    if (const std::vector<kube::Key> found = Candidates(stage.world(), pick); !found.empty()) {
      stage.Bind(pick.as, model::kGameServers, found[loop.Random() % found.size()]);
      return {};
    }
    if (loop.Now() >= deadline)
      return Failed("pick: no {}GameServer matches (within {})",
                    pick.states.empty() ? "" : Join(pick.states, " or ") + " ",
                    FormatDuration(pick.within));
    RETURN_IF_ERROR(stage.Wait(std::min<Duration>(50ms, deadline - loop.Now())));
  }
}

}  // namespace scrim::scenarios
