#include "gateway/whitelist.h"

#include <algorithm>

#include "kube/names.h"

namespace scrim::gateway {

bool Whitelist::Allows(const std::string& host, const std::set<int>& ports) const {
  const std::optional<IpAddress> ip = IpAddress::Parse(host);
  const auto item = std::ranges::find_if(items, [&](const Item& candidate) {
    return ip ? candidate.range && candidate.range->Contains(*ip) : candidate.address == host;
  });
  return item != items.end() && (item->ports.empty() || std::ranges::includes(item->ports, ports));
}

Whitelist ReadWhitelist(const Field& file) {
  file.AllowOnly({"items"});
  Whitelist whitelist;
  for (const Field& field : file["items"].Items()) {
    field.AllowOnly({"address", "ports"});
    Whitelist::Item& item = whitelist.items.emplace_back();
    item.address = field.Required("address").String();
    item.range = IpRange::Parse(item.address);
    if (!item.range && !kube::IsHostName(item.address)) {
      field["address"].Invalid(fmt::format(
          "{} is not an IP address, a CIDR range or a lower-case host name without wildcards",
          Quote(item.address)));
    }
    for (const Field& port : field["ports"].Items()) item.ports.insert(port.Int(0, 1, 65535));
  }
  return whitelist;
}

}  // namespace scrim::gateway
