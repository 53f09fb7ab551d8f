#pragma once

#include <optional>
#include <string>

#include "base/duration.h"
#include "base/json.h"
#include "base/text.h"

namespace scrim::fakes {

/// Its value is the name of the Node's pool.
inline constexpr const char* kNodePoolLabel = "scrim.dev/node-pool";
inline constexpr const char* kZoneLabel = "topology.kubernetes.io/zone";

/// A group of equal nodes, named `<name>-1` onwards.
struct NodePool {
  std::string name;
  Json node;          // Their labels, taints and allocatable, as a Node.
  Strings zones{""};  // An empty one gives no label.
  int count = 0;      // At the start.
  int min = 0;
  std::optional<int> max;  // With it, the pool is autoscaled.
  Duration start_after = 3min;
  double price_per_hour = 0;
};

}  // namespace scrim::fakes
