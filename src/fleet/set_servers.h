#pragma once

#include <map>
#include <string>

#include "model/fleet.h"
#include "model/game_server.h"

namespace scrim::fleet {

/// Whether players may be on the server. A server without a state may have lost it to an edit.
bool IsBusy(const model::GameServer& server);

/// Whether the server is Ready or still starting.
inline bool IsIdle(const model::GameServer& server) { return !server.Ended() && !IsBusy(server); }

inline bool WasAllocated(const model::GameServer& server) {
  return server.annotations.contains(model::kLastAllocatedAnnotation);
}

/// The servers of one GameServerSet, grouped and counted as they change, so that a plan need not
/// visit each of them.
class SetServers {
 public:
  using ByName = std::map<std::string_view, const model::GameServer*>;

  /// A server must stay unchanged, at its address, until it is removed.
  void Add(const model::GameServer& server) { Update(server, 1); }
  void Remove(const model::GameServer& server) { Update(server, -1); }

  bool empty() const { return counts_.replicas + counts_.shutdown == 0; }
  const ByName& busy() const { return busy_; }
  const ByName& idle() const { return idle_; }
  const ByName& IdleOn(const std::string& node) const;
  /// Those that are Unhealthy or in Error, and not being deleted.
  const ByName& failed() const { return failed_; }
  int ready() const { return counts_.ready; }
  int allocated() const { return counts_.allocated; }
  /// The part of ready() that was never allocated.
  int never_allocated() const { return never_allocated_; }

  /// Its `ready` includes servers on nodes that are down.
  model::ReplicaStatus Status() const;

 private:
  /// One counter or list, summed over servers.
  struct Sum {
    __extension__ using Int128 = __int128;

    void Add(std::int64_t its_count, std::int64_t its_capacity, bool allocated, int times);
    /// Each amount stops at the largest int64.
    model::AggregatedCount Saturated() const;

    int servers = 0;
    Int128 count = 0;
    Int128 capacity = 0;
    Int128 allocated_count = 0;
    Int128 allocated_capacity = 0;
  };

  void Update(const model::GameServer& server, int change);

  ByName busy_;
  ByName idle_;
  std::map<std::string, ByName> idle_by_node_;
  ByName failed_;
  model::ReplicaStatus counts_;  // Only its numbers of replicas.
  int never_allocated_ = 0;
  std::map<std::string, Sum> counters_;
  std::map<std::string, Sum> lists_;
  Sum players_;
};

}  // namespace scrim::fleet
