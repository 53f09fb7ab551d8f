#include "gameserver/publish_address.h"

#include "gameserver/next_action.h"
#include "locality/locality.h"

namespace scrim::gameserver {

namespace {

// A node may omit an address briefly, and a replacement of the same type means a new machine. So a
// Ready server moves only to an address that was added, or whose type is preferred.
bool ShouldUseAddress(const model::GameServer& server, const model::GamePod& pod,
                      const model::Node& node, const model::NodeAddress& address) {
  const model::GameServerStatus& status = server.status;
  if (status.address.empty()) return true;
  if (status.address == address.address && status.node == pod.node) return false;
  if (status.state != model::GameServerState::kReady)
    return status.state < model::GameServerState::kReady;
  const auto old =
      std::ranges::find(status.addresses, status.address, &model::NodeAddress::address);
  const auto rank = [](const std::string& type) {
    return std::ranges::find(model::kAddressTypes, type);
  };
  return !NodeLacksAddress(server, &node) ||
         (old != status.addresses.end() && rank(address.type) < rank(old->type));
}

}  // namespace

void PublishPorts(model::GameServer& server) {
  server.status.ports.clear();
  for (const model::GamePort& port : server.spec.ports)
    server.status.ports.push_back({port.name, port.PublicPort()});
}

Result<void> PublishAddress(const model::GamePod& pod, const model::Node& node,
                            const CloudProduct& product, model::GameServer& server) {
  model::GameServerStatus& status = server.status;
  const std::optional<model::NodeAddress> address = node.PublicAddress();
  if (address && ShouldUseAddress(server, pod, node, *address)) {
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
    if (const model::NodeAddress entry{model::kPodAddress, ip};
        std::ranges::count(status.addresses, entry) == 0)
      status.addresses.push_back(entry);
  }
  const locality::Locality locality = locality::LocalityOf(node.labels);
  if (!locality.region.empty()) server.labels["topology.kubernetes.io/region"] = locality.region;
  if (!locality.zone.empty()) server.labels["topology.kubernetes.io/zone"] = locality.zone;
  return {};
}

}  // namespace scrim::gameserver
