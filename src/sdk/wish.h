#pragma once

#include <optional>
#include <string>

#include "model/game_server.h"

namespace scrim::sdk {

/// A state that the game has asked for, and that is not written yet.
struct Wish {
  model::State state = model::State::kNone;
  Duration span{};  // Of a reservation; 0 is without end.
  Time made;

  /// The allocation that the server was under when the game asked.
  std::optional<std::string> known_allocation;
  /// That of the game's own last Allocate, which may be stored without the sidecar knowing yet.
  std::optional<std::string> own_allocation;

  /// What an Allocated wish writes as agones.dev/last-allocated.
  std::string Stamp() const { return FormatMicroTime(made); }
};

/// What tells the server's current allocation from others; nothing unless it is Allocated.
std::optional<std::string> AllocationOf(const model::GameServer& server);

/// Changes the state, unless events have overtaken the wish: the server has ended, or it would give
/// up an allocation that the game did not know of.
bool Grant(const Wish& wish, Time now, model::GameServer& server);

}  // namespace scrim::sdk
