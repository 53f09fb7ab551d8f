#include "fleet/removal_order.h"

namespace scrim::fleet {
namespace {

/// The smallest key is removed first. Fields that the strategy does not use keep their defaults.
struct RemovalSortKey {
  bool scheduled = false;
  int node_load = 0;
  std::string_view node;
  bool ready = false;
  model::PrioritySortKey priority_key;
  std::optional<Time> created;
  std::string_view name;

  auto operator<=>(const RemovalSortKey&) const = default;
};

RemovalSortKey RemovalSortKeyOf(const model::GameServer& server,
                                const model::SharedSpec& shared_spec, const NodeLoads& loads) {
  RemovalSortKey sort_key{.priority_key = model::PrioritySortKeyOf(server, shared_spec.priorities),
                          .name = server.meta.key.name};
  if (shared_spec.scheduling == model::Scheduling::kDistributed) {
    sort_key.created = server.created;
    return sort_key;
  }
  const auto load = loads.find(server.status.node);
  sort_key.scheduled = !server.status.node.empty();
  sort_key.node_load = load == loads.end() ? 0 : load->second;
  sort_key.node = server.status.node;
  sort_key.ready = server.status.state >= model::GameServerState::kReady;
  return sort_key;
}

}  // namespace

void SortForRemoval(const model::SharedSpec& shared_spec, const NodeLoads& loads,
                    ServerList& servers) {
  std::map<RemovalSortKey, const model::GameServer*> sorted;
  for (const model::GameServer* server : servers)
    sorted[RemovalSortKeyOf(*server, shared_spec, loads)] = server;
  servers.clear();
  for (const auto& [sort_key, server] : sorted) servers.push_back(server);
}

}  // namespace scrim::fleet
