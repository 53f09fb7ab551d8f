#include "gameserver/endpoint.h"

#include "gameserver/decide.h"
#include "locality/locality.h"

namespace scrim::gameserver {

void PublishPorts(model::GameServer& server) {
  server.status.ports.clear();
  for (const model::GamePort& port : server.spec.ports)
    server.status.ports.push_back({port.name, port.Published()});
}

Result<void> Publish(const model::GamePod& pod, const model::Node& node,
                     const CloudProduct& product, model::GameServer& server) {
  model::GameServerStatus& status = server.status;
  const bool moved = status.node != pod.node || LacksAddress(server, &node);
  const std::optional<model::Address> address = node.PublicAddress();
  if (address && (status.address.empty() || (moved && status.state < model::State::kReady))) {
    status.node = pod.node;
    status.address = address->address;
    status.addresses = node.addresses;
  }
  if (status.address.empty()) return {};
  if (status.ports.empty()) {
    RETURN_IF_ERROR(product.SyncPorts(pod, server));
    PublishPorts(server);
  }
  for (const std::string& ip : pod.ips) {
    if (const model::Address entry{model::kPodAddress, ip};
        std::ranges::count(status.addresses, entry) == 0)
      status.addresses.push_back(entry);
  }
  const locality::Locality locality = locality::LocalityOf(node.labels);
  if (!locality.region.empty()) server.labels["topology.kubernetes.io/region"] = locality.region;
  if (!locality.zone.empty()) server.labels["topology.kubernetes.io/zone"] = locality.zone;
  return {};
}

}  // namespace scrim::gameserver
