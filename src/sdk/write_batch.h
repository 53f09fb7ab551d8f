#pragma once

#include "sdk/game_server_edits.h"
#include "sdk/pending_state.h"

namespace scrim::sdk {

/// Calls that are written as one patch.
struct WriteBatch {
  GameServerEdits edits;
  std::optional<PendingState> pending_state;
  std::string name;               // Empty while more calls can join it.
  bool may_be_committed = false;  // By a write that got no definite reply.
  bool state_applied = false;     // Whether the last write included the pending state.

  /// For logs.
  std::string Describe() const;
};

/// ReadBatch restores every field but `may_be_committed`. It rejects what no SDK call can ask for,
/// since the game may be able to write to the journal.
Json BatchJson(const WriteBatch& batch);
WriteBatch ReadBatch(const Field& field);

}  // namespace scrim::sdk
