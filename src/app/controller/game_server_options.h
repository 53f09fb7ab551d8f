#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "base/flags.h"
#include "gameserver/cloud_product.h"

namespace scrim::app {

/// The flags that the GameServer controller and its webhooks share, under Agones's names.
struct GameServerOptions {
  std::string cloud_product = gameserver::kDetectProduct;
  std::int64_t min_port = 7000;
  std::int64_t max_port = 8000;
  gameserver::PortRanges additional_ranges;
  gameserver::GameServerSettings settings;  // Without the port ranges.
  std::set<std::string> given_quantities;   // The flags for the sidecar's resources that were set.

  void AddTo(Flags& flags);

  /// Fails with every problem, one a line.
  Result<gameserver::GameServerSettings> Load() const;
};

}  // namespace scrim::app
