#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/field.h"
#include "base/ip_address.h"

namespace scrim::gateway {

/// The hosts that the gateway may send traffic to.
struct Whitelist {
  struct Item {
    std::string address;
    std::optional<IpRange> range;  // If the address is an IP address or range.
    std::set<int> ports;           // If empty, every port is allowed.
  };

  /// The first item that matches the host decides, and must list every one of the ports.
  bool Allows(const std::string& host, const std::set<int>& ports) const;

  std::vector<Item> items;
};

/// An unknown key is an error, because a misspelt `ports` would otherwise open every port.
Whitelist ReadWhitelist(const Field& file);

}  // namespace scrim::gateway
