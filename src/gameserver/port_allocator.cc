#include "gameserver/port_allocator.h"

namespace scrim::gameserver {

std::set<int> HostPortsOf(const model::GameServer& server) {
  std::set<int> ports;
  for (const model::GamePort& port : server.spec.ports) {
    if (port.policy != model::PortPolicy::kNone && port.host_port != 0)
      ports.insert(port.host_port);
  }
  return ports;
}

LeastUsedPorts::LeastUsedPorts(const PortRanges& ranges) {
  for (const auto& [name, ports] : ranges) {
    RangeUsage& range = ranges_[name] = {ports};
    for (int port = ports.first; port <= ports.last; ++port)
      range.by_use.insert(range.by_use.end(), range.by_port.emplace_back(PortUse{.port = port}));
  }
}

Result<void> LeastUsedPorts::Assign(model::GameServer& server) {
  Release(server.meta.uid);
  for (model::GamePort& port : server.spec.ports) {
    if (port.HasDynamicHostPort()) port.host_port = 0;
  }
  std::set<int> own = HostPortsOf(server);
  for (model::GamePort& port : server.spec.ports) {
    if (!port.HasDynamicHostPort()) continue;
    const auto range = ranges_.find(port.range);
    if (range == ranges_.end()) return Fail("there is no port range {}", Quote(port.range));
    const std::set<PortUse>& by_use = range->second.by_use;
    const auto use = std::ranges::find_if(
        by_use, [&own](const PortUse& each) { return !own.contains(each.port); });
    if (use == by_use.end())
      return Fail("the port range {} has fewer ports than this one server needs",
                  Quote(port.range));
    port.host_port = use->port;
    own.insert(port.host_port);
    if (port.policy == model::PortPolicy::kPassthrough) port.container_port = port.host_port;
  }
  Hold(server);
  return {};
}

void LeastUsedPorts::Hold(const model::GameServer& server) {
  std::set<int> ports = HostPortsOf(server);
  if (const auto held = held_.find(server.meta.uid); held != held_.end() && held->second == ports)
    return;
  Release(server.meta.uid);
  for (const int port : ports) AddHolders(port, 1);
  held_[server.meta.uid] = std::move(ports);
}

void LeastUsedPorts::Release(const std::string& uid) {
  const auto held = held_.extract(uid);
  if (!held) return;
  for (const int port : held.mapped()) AddHolders(port, -1);
}

void LeastUsedPorts::AddHolders(int port, int change) {
  for (auto& [name, range] : ranges_) {
    if (!range.ports.Contains(port)) continue;
    PortUse& use = range.by_port[port - range.ports.first];
    range.by_use.erase(use);
    use = {use.holders + change, ++changes_, port};
    range.by_use.insert(use);
  }
}

std::optional<HostPortUsage> LeastUsedPorts::usage() const {
  HostPortUsage usage;
  for (const auto& [name, range] : ranges_) {
    for (const PortUse& use : range.by_port) {
      if (use.holders != 0) usage[use.port] = use.holders;
    }
  }
  return usage;
}

}  // namespace scrim::gameserver
