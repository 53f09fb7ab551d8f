#pragma once

#include <string>
#include <string_view>

#include "base/flags.h"

namespace scrim::model {

/// Those of Agones's gates that change what Scrim does, with its defaults.
struct FeatureGates {
  bool counts_and_lists = true;
  bool player_tracking = false;
  bool sidecar_containers = true;
  Strings others;  // The names that were given and that mean nothing here.

  /// Reads `A=true&B=false`. Other names are accepted, since Agones's controller passes every gate
  /// that it knows.
  static Result<FeatureGates> Parse(std::string_view text);
  std::string ToString() const;

  /// `--feature-gates` and FEATURE_GATES.
  void AddTo(Flags& flags);
};

}  // namespace scrim::model
