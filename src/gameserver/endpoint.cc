#include "gameserver/endpoint.h"

#include "gameserver/decide.h"
#include "locality/locality.h"

namespace scrim::gameserver {

namespace {

// A node may leave an address out for a moment, and one of the same kind in its place points to a
// new machine. So a Ready server follows only to an address that is added, or of a better kind.
bool TakesAddress(const model::GameServer& server, const model::GamePod& pod,
                  const model::Node& node, const model::Address& address) {
  const model::GameServerStatus& status = server.status;
  if (status.address.empty()) return true;
  if (status.address == address.address && status.node == pod.node) return false;
  if (status.state != model::State::kReady) return status.state < model::State::kReady;
  const auto old = std::ranges::find(status.addresses, status.address, &model::Address::address);
  const auto rank = [](const std::string& type) {
    return std::ranges::find(model::kAddressTypes, type);
  };
  return !LacksAddress(server, &node) ||
         (old != status.addresses.end() && rank(address.type) < rank(old->type));
}

}  // namespace

void PublishPorts(model::GameServer& server) {
  server.status.ports.clear();
  for (const model::GamePort& port : server.spec.ports)
    server.status.ports.push_back({port.name, port.Published()});
}

Result<void> Publish(const model::GamePod& pod, const model::Node& node,
                     const CloudProduct& product, model::GameServer& server) {
  model::GameServerStatus& status = server.status;
  const std::optional<model::Address> address = node.PublicAddress();
  if (address && TakesAddress(server, pod, node, *address)) {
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
