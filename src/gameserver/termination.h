#pragma once

#include <optional>
#include <string>

#include "gameserver/next_action.h"

namespace scrim::gameserver {

struct Termination {
  model::GameServerState state = model::GameServerState::kUnhealthy;
  std::string why;
};

/// The final state, if any, that its Pod or node forces on a server past Creating. It depends on
/// the Pod's own spec, not on which controller or feature gates created the Pod.
std::optional<Termination> TerminationOf(const ServerSnapshot& snapshot,
                                         const CloudProduct& product);

}  // namespace scrim::gameserver
