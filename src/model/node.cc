#include "model/node.h"

#include "base/ip_address.h"
#include "model/condition.h"

namespace scrim::model {

Node ReadNode(const Field& object) {
  return {.meta = kube::ReadMeta(object),
          .labels = object["metadata"]["labels"].Map(),
          .ready = ReadCondition(object, "Ready").value_or(true),
          .unschedulable = object["spec"]["unschedulable"].Bool(),
          .addresses = ReadAddresses(object["status"]["addresses"])};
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
