#pragma once

#include <compare>
#include <string>

#include "base/text.h"

namespace scrim::locality {

/// Either may be empty.
struct Locality {
  std::string region;
  std::string zone;

  auto operator<=>(const Locality&) const = default;
};

/// From a node's `topology.kubernetes.io` labels, or else their `failure-domain.beta` forerunners.
Locality LocalityOf(const StringMap& node_labels);

}  // namespace scrim::locality
