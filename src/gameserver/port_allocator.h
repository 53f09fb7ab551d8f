#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>

#include "gameserver/settings.h"
#include "model/game_server.h"

namespace scrim::gameserver {

/// How many servers hold each host port.
using PortBooks = std::map<int, int>;

/// Picks host ports before a Pod has a node. Telling it the same thing twice changes nothing.
class PortAllocator : Pinned {
 public:
  virtual ~PortAllocator() = default;

  /// Gives each Dynamic and Passthrough port of the server a host port, and holds those in place of
  /// any that it held for the server before.
  virtual Result<void> Assign(model::GameServer& server) = 0;

  /// Holds the host ports that a stored server has.
  virtual void Hold(const model::GameServer& /*server*/) {}
  virtual void Release(const std::string& /*uid*/) {}

  /// Nothing if it keeps none.
  virtual std::optional<PortBooks> books() const { return std::nullopt; }
};

/// Picks the number that the fewest servers hold, and of those the one that has rested longest. A
/// number repeats only when all are taken, and the scheduler keeps the repeats on different nodes.
/// So a range is never full: the Pod stays Pending, which is the node autoscaler's signal.
class LeastUsedPorts final : public PortAllocator {
 public:
  explicit LeastUsedPorts(const PortRanges& ranges);

  Result<void> Assign(model::GameServer& server) override;
  void Hold(const model::GameServer& server) override;
  void Release(const std::string& uid) override;
  std::optional<PortBooks> books() const override;

 private:
  struct Slot {
    int holders = 0;
    std::uint64_t changed = 0;
    int port = 0;

    auto operator<=>(const Slot&) const = default;
  };

  struct Range {
    PortRange ports;
    std::vector<Slot> by_port;
    std::set<Slot> by_use;
  };

  void Count(int port, int change);

  std::map<std::string, Range> ranges_;
  std::map<std::string, std::set<int>> held_;  // By uid.
  std::uint64_t changes_ = 0;
};

/// The host ports in a server's spec, each once.
std::set<int> HostPortsOf(const model::GameServer& server);

}  // namespace scrim::gameserver
