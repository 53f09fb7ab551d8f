#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/ip_address.h"
#include "gateway/settings.h"
#include "scenarios/engine/world.h"
#include "scenarios/replay/history.h"

namespace scrim::scenarios {

/// What a replay compares: servers by Fleet and state, and hosts by Service port.
struct Tally {
  struct Route {
    std::string host;  // As in a request.
    std::optional<std::set<std::string>> callers;
    std::optional<std::set<HostPort>> reaches;  // Nothing if there is no route.
  };

  /// The Fleet's name is empty for the servers of none.
  std::map<kube::Key, std::map<std::string, int>> servers;
  std::map<std::string, Route> routes;  // By cluster.
};

/// The field's routing is what the gateway's rules make of its objects. A route that `first` has
/// and `last` lacks is in it too, reaching nothing.
Tally TallyField(const FieldState& first, const FieldState& last,
                 const gateway::Settings& settings);

/// Ours is what a proxy holds. It has each entry of `field`, and any other that a Fleet or Service
/// of ours has.
Tally TallyWorld(World& world, const Tally& field);

/// Steps that expect the tally. Each kind is left out where the capture cannot tell.
Json ChecksFor(const Tally& field, const Capture& capture);

struct Comparison {
  std::string table;
  int compared = 0;
  int differences = 0;
};
Comparison Compare(const Tally& field, const Tally& ours, const Capture& capture);

}  // namespace scrim::scenarios
