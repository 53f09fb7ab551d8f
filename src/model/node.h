#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "kube/meta.h"

namespace scrim::model {

struct Address {
  std::string type;  // `ExternalIP` and the like; on a GameServer also `PodIP`.
  std::string address;

  bool operator==(const Address&) const = default;
};

/// Those that players can be sent to, the best first.
inline constexpr std::array<std::string_view, 4> kAddressTypes{"ExternalDNS", "ExternalIP",
                                                               "InternalDNS", "InternalIP"};

struct Node {
  kube::Meta meta;
  StringMap labels;
  bool ready = true;  // A Node that reports no condition counts as ready.
  bool unschedulable = false;
  std::optional<std::int64_t> max_pods;
  std::vector<Address> addresses;

  /// Where players reach it: the first external name or IP address, or else internal one.
  std::optional<Address> PublicAddress() const;
};

Node ReadNode(const Field& object);
std::vector<Address> ReadAddresses(const Field& list);

}  // namespace scrim::model
