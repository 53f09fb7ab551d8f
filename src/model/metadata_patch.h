#pragma once

#include "kube/violation.h"
#include "model/game_server.h"

namespace scrim::model {

/// Labels and annotations that are put on a server.
struct MetadataPatch {
  StringMap labels;
  StringMap annotations;

  bool IsOn(const GameServer& server) const;
  void ApplyTo(GameServer& server) const;

  /// What Kubernetes would refuse on an object. Each path is `labels` or `annotations`.
  kube::Violations Violations() const;

  bool operator==(const MetadataPatch&) const = default;
};

/// Refuses what Kubernetes would refuse on an object.
MetadataPatch ReadMetadataPatch(const Field& field);

}  // namespace scrim::model
