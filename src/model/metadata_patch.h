#pragma once

#include "kube/violation.h"
#include "model/game_server.h"

namespace scrim::model {

/// Labels and annotations that are put on a server.
struct MetadataPatch {
  StringMap labels;
  StringMap annotations;

  bool IsAppliedTo(const GameServer& server) const;
  void ApplyTo(GameServer& server) const;

  /// The keys and values that Kubernetes would reject. Each path is `labels` or `annotations`.
  kube::Violations Violations() const;

  bool operator==(const MetadataPatch&) const = default;
};

/// Rejects keys and values that Kubernetes would reject.
MetadataPatch ReadMetadataPatch(const Field& field);

}  // namespace scrim::model
