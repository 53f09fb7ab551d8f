#pragma once

#include "fakes/kube/object_store.h"
#include "kube/index.h"
#include "model/fleet.h"

namespace scrim::scenarios {

/// Tracks each GameServerSet and the number of its servers in each state, from the store's writes.
/// It shares no code with the controller.
class GameServerSetTracker {
 public:
  struct ServerCounts {
    int starting = 0;
    int ready = 0;
    int reserved = 0;
    int allocated = 0;
    int failed = 0;
    int terminating = 0;

    int in_use() const { return reserved + allocated; }
    int live() const { return starting + ready + in_use(); }
    int status_replicas() const { return live() + failed; }
    ServerCounts& operator+=(const ServerCounts& other);
  };

  void ApplyChange(const fakes::StoreChange& change);

  /// Null if no set has this uid, or the set is being deleted. The result has no status.
  const model::GameServerSet* FindSet(const std::string& uid) const;
  std::vector<const model::GameServerSet*> SetsOfFleet(const std::string& fleet_uid) const;

  ServerCounts CountsOfSet(const std::string& uid) const;
  ServerCounts CountsOfFleet(const std::string& uid) const;

 private:
  void AdjustCounts(const Json& server, int delta);

  std::map<std::string, model::GameServerSet> sets_;
  kube::Index<std::string, std::string> sets_by_fleet_;
  std::map<std::string, ServerCounts> counts_;
};

/// The uid of the set that controls a server. Empty if no set does.
std::string SetUidOf(const Json& server);

}  // namespace scrim::scenarios
