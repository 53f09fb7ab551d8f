#pragma once

#include <cstdint>

#include "fakes/kube/kinds.h"

namespace scrim::fakes {

/// Fills in what an API server does, for the fields that the simulation acts on, and drops empty
/// metadata. The object has passed CheckShape. `old` is null for a creation.
class Defaults {
 public:
  /// The parts that `object` shares with `stored` have their defaults, and are passed over.
  void Apply(const Kind& kind, Json& object, const Json* old, const Json& stored);

 private:
  void ApplyToService(Json& spec, const Json* old);

  std::uint32_t cluster_ips_ = 0;
};

}  // namespace scrim::fakes
