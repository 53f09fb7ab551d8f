#include "fleet/removal_order.h"

namespace scrim::fleet {
namespace {

/// The smallest goes first. What does not apply to the strategy is the same for all.
struct Precedence {
  bool placed = false;
  int node_load = 0;
  std::string_view node;
  bool ready = false;
  model::Standing standing;
  std::optional<Time> created;
  std::string_view name;

  auto operator<=>(const Precedence&) const = default;
};

Precedence PrecedenceOf(const model::GameServer& server, const model::Blueprint& blueprint,
                        const NodeLoads& loads) {
  Precedence precedence{.standing = model::StandingOf(server, blueprint.priorities),
                        .name = server.meta.key.name};
  if (blueprint.scheduling == model::Scheduling::kDistributed) {
    precedence.created = server.created;
    return precedence;
  }
  const auto load = loads.find(server.status.node);
  precedence.placed = !server.status.node.empty();
  precedence.node_load = load == loads.end() ? 0 : load->second;
  precedence.node = server.status.node;
  precedence.ready = server.status.state >= model::State::kReady;
  return precedence;
}

}  // namespace

void SortForRemoval(const model::Blueprint& blueprint, const NodeLoads& loads, Servers& servers) {
  std::map<Precedence, const model::GameServer*> sorted;
  for (const model::GameServer* server : servers)
    sorted[PrecedenceOf(*server, blueprint, loads)] = server;
  servers.clear();
  for (const auto& [precedence, server] : sorted) servers.push_back(server);
}

}  // namespace scrim::fleet
