#pragma once

#include <string>
#include <string_view>

#include "base/flags.h"

namespace scrim::model {

/// The Agones feature gates that affect Scrim, with Agones's defaults.
struct FeatureGates {
  bool counts_and_lists = true;
  bool player_tracking = false;
  bool sidecar_containers = true;
  bool scheduled_autoscaler = true;
  bool autoscale_request_metadata = true;
  Strings ignored_names;  // Gates that were given and have no effect in Scrim.

  /// Reads `A=true&B=false`. Other names are accepted, since Agones's controller passes every gate
  /// that it knows.
  static Result<FeatureGates> Parse(std::string_view text);
  std::string ToString() const;

  /// Registers `--feature-gates` and FEATURE_GATES.
  void AddTo(Flags& flags);
};

}  // namespace scrim::model
