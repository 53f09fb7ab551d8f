#pragma once

#include "sdk/edits.h"
#include "sdk/wish.h"

namespace scrim::sdk {

/// Calls that are written as one patch.
struct Batch {
  Edits edits;
  std::optional<Wish> wish;
  std::string name;       // Empty while it takes more calls.
  bool in_doubt = false;  // Whether an attempt may yet be committed.
  bool granted = false;   // Whether the last attempt carried the wish.

  /// For logs.
  std::string Describe() const;
};

/// ReadBatch gives back all but `in_doubt`. It refuses what no SDK call can ask for, since the game
/// may be able to write to the journal.
Json BatchJson(const Batch& batch);
Batch ReadBatch(const Field& field);

}  // namespace scrim::sdk
