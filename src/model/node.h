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

/// The taints that announce a node's drain: a cordon's, Cluster Autoscaler's and Karpenter's.
inline constexpr std::array<std::string_view, 3> kDrainTaints{
    "node.kubernetes.io/unschedulable", "ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted"};

struct Node {
  kube::Meta meta;
  StringMap labels;
  bool ready = true;  // A Node that reports no condition counts as ready.
  bool unschedulable = false;
  std::vector<NodeAddress> addresses;
  Strings taint_keys;
  Strings drain_taints;  // Those of kDrainTaints that it has, or gets for being `unschedulable`.

  /// Whether it is about to be drained.
  bool cordoned() const { return !drain_taints.empty(); }

  /// Where players reach the node: its first valid address in the order of kAddressTypes.
  std::optional<NodeAddress> PublicAddress() const;
};

Node ReadNode(const Field& object);
std::vector<NodeAddress> ReadAddresses(const Field& list);

}  // namespace scrim::model
