#pragma once

#include <compare>
#include <string>

#include "base/text.h"

namespace scrim::locality {

/// Either field may be empty.
struct Locality {
  std::string region;
  std::string zone;

  auto operator<=>(const Locality&) const = default;
};

/// Reads a node's `topology.kubernetes.io` labels, or else the older `failure-domain.beta` ones.
Locality LocalityOf(const StringMap& node_labels);

}  // namespace scrim::locality
