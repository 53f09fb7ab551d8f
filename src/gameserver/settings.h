#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "model/feature_gates.h"
#include "model/game_server_spec.h"

namespace scrim::gameserver {

/// Includes both ends.
struct PortRange {
  int first = 0;
  int last = 0;

  bool Contains(int port) const { return port >= first && port <= last; }
};

/// By name. No two overlap.
using PortRanges = std::map<std::string, PortRange>;

struct SidecarSettings {
  std::string image = "scrim-sidecar:" + std::string(Version());
  bool always_pull = false;
  StringMap requests{{"cpu", "30m"}};  // Quantities, by resource.
  StringMap limits;
  std::int64_t user = 1000;
  Duration batch_period = 500ms;
  std::string service_account = "agones-sdk";
};

struct GameServerSettings {
  PortRanges port_ranges{{model::kDefaultPortRange, {7000, 8000}}};
  SidecarSettings sidecar;
  model::FeatureGates gates;
};

}  // namespace scrim::gameserver
