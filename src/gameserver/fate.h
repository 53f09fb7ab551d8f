#pragma once

#include <optional>
#include <string>

#include "gameserver/decide.h"

namespace scrim::gameserver {

struct Fate {
  model::State state = model::State::kUnhealthy;
  std::string why;
};

/// Whether what has happened to its Pod or node ends a server that is past Creating. A Pod is
/// judged by its own shape, whichever controller and feature gates made it.
std::optional<Fate> FateOf(const Situation& situation, const CloudProduct& product);

}  // namespace scrim::gameserver
