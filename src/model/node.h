#pragma once

#include <array>
#include <optional>
#include <vector>

#include "kube/meta.h"

namespace scrim::model {

struct NodeAddress {
  std::string type;  // `ExternalIP` and the like; on a GameServer also `PodIP`.
  std::string address;

  bool operator==(const NodeAddress&) const = default;
};

/// The address types that players can be sent to, in order of preference.
inline constexpr std::array<std::string_view, 4> kAddressTypes{"ExternalDNS", "ExternalIP",
                                                               "InternalDNS", "InternalIP"};

struct Node {
  kube::Meta meta;
  StringMap labels;
  bool ready = true;  // A Node that reports no condition counts as ready.
  bool unschedulable = false;
  std::vector<NodeAddress> addresses;

  /// Where players reach the node: its first valid address in the order of kAddressTypes.
  std::optional<NodeAddress> PublicAddress() const;
};

Node ReadNode(const Field& object);
std::vector<NodeAddress> ReadAddresses(const Field& list);

}  // namespace scrim::model
