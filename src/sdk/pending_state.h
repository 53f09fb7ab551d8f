#pragma once

#include <optional>
#include <string>

#include "model/game_server.h"

namespace scrim::sdk {

/// A state that the game has asked for, and that is not written yet.
struct PendingState {
  model::GameServerState state = model::GameServerState::kNone;
  Duration reserve_duration{};  // 0 reserves without a time limit.
  Time requested_at;

  /// The server's allocation timestamp when the game asked.
  std::optional<std::string> known_allocation_timestamp;
  /// The timestamp of the game's own last Allocate, which may be stored but not yet seen.
  std::optional<std::string> own_allocation_timestamp;

  /// The value of agones.dev/last-allocated, if the state is Allocated.
  std::string AllocationTimestamp() const { return FormatMicroTime(requested_at); }
};

/// Distinguishes the server's current allocation from others; nullopt unless it is Allocated.
std::optional<std::string> AllocationTimestampOf(const model::GameServer& server);

/// Sets the state. Returns false instead if the server has ended, or if the change would end an
/// allocation that the game did not know of.
bool ApplyPendingState(const PendingState& pending_state, Time now, model::GameServer& server);

}  // namespace scrim::sdk
