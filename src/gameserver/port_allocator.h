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
using HostPortUsage = std::map<int, int>;

/// Picks host ports before a Pod has a node. Hold and Release are idempotent.
class PortAllocator : NonCopyable {
 public:
  virtual ~PortAllocator() = default;

  /// Gives each Dynamic and Passthrough port of the server a host port, and holds those in place of
  /// any that it held for the server before.
  virtual Result<void> Assign(model::GameServer& server) = 0;

  /// Holds the host ports that a stored server has.
  virtual void Hold(const model::GameServer& /*server*/) {}
  virtual void Release(const std::string& /*uid*/) {}

  /// Nothing if this allocator does not track usage.
  virtual std::optional<HostPortUsage> usage() const { return std::nullopt; }
};

/// Picks the port that the fewest servers hold, and among those the least recently changed. A port
/// repeats only when all are taken, and the scheduler keeps the repeats on different nodes. So a
/// range is never full: the Pod stays Pending, which is the node autoscaler's signal.
class LeastUsedPorts final : public PortAllocator {
 public:
  explicit LeastUsedPorts(const PortRanges& ranges);

  Result<void> Assign(model::GameServer& server) override;
  void Hold(const model::GameServer& server) override;
  void Release(const std::string& uid) override;
  std::optional<HostPortUsage> usage() const override;

 private:
  struct PortUse {
    int holders = 0;
    std::uint64_t last_change = 0;
    int port = 0;

    auto operator<=>(const PortUse&) const = default;
  };

  struct RangeUsage {
    PortRange ports;
    std::vector<PortUse> by_port;
    std::set<PortUse> by_use;
  };

  void AddHolders(int port, int change);

  std::map<std::string, RangeUsage> ranges_;
  std::map<std::string, std::set<int>> held_;  // By uid.
  std::uint64_t changes_ = 0;
};

/// The host ports in a server's spec, each once.
std::set<int> HostPortsOf(const model::GameServer& server);

}  // namespace scrim::gameserver
