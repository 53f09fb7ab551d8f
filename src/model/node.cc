#include "model/node.h"

#include "base/ip_address.h"
#include "model/condition.h"

namespace scrim::model {

Node ReadNode(const Field& object) {
  Node node{.meta = kube::ReadMeta(object),
            .labels = object["metadata"]["labels"].Map(),
            .ready = ReadCondition(object, "Ready").value_or(true),
            .unschedulable = object["spec"]["unschedulable"].Bool(),
            .addresses = ReadAddresses(object["status"]["addresses"])};
  for (const Field& taint : object["spec"]["taints"].Items())
    node.taint_keys.push_back(taint["key"].String());
  for (const std::string_view key : kDrainTaints) {
    if (std::ranges::count(node.taint_keys, key) > 0 ||
        (key == kDrainTaints[0] && node.unschedulable))
      node.drain_taints.emplace_back(key);
  }
  return node;
}

std::vector<NodeAddress> ReadAddresses(const Field& list) {
  std::vector<NodeAddress> addresses;
  for (const Field& entry : list.Items())
    addresses.push_back({entry["type"].String(), entry["address"].String()});
  return addresses;
}

std::optional<NodeAddress> Node::PublicAddress() const {
  for (const std::string_view type : kAddressTypes) {
    for (const NodeAddress& entry : addresses) {
      const bool usable = type.ends_with("IP") ? IpAddress::Parse(entry.address).has_value()
                                               : !entry.address.empty();
      if (entry.type == type && usable) return entry;
    }
  }
  return std::nullopt;
}

}  // namespace scrim::model
