#pragma once

#include "fakes/kube/object_store.h"
#include "kube/index.h"
#include "model/fleet.h"

namespace scrim::scenarios {

/// The true state of each set, kept up write by write. It shares no code with the controller's.
class FleetBooks {
 public:
  struct Count {
    int starting = 0;
    int ready = 0;
    int reserved = 0;
    int allocated = 0;
    int broken = 0;
    int leaving = 0;

    int busy() const { return reserved + allocated; }
    int live() const { return starting + ready + busy(); }
    int listed() const { return live() + broken; }
    Count& operator+=(const Count& other);
  };

  void Note(const fakes::Change& change);

  /// Null if there is no such set, by its uid, or it is being deleted. It comes without its status.
  const model::GameServerSet* Set(const std::string& uid) const;
  std::vector<const model::GameServerSet*> SetsOf(const std::string& fleet_uid) const;

  Count OfSet(const std::string& uid) const;
  Count OfFleet(const std::string& uid) const;

 private:
  void Tally(const kube::ObjectPtr& server, int change);

  std::map<std::string, model::GameServerSet> sets_;
  kube::Index<std::string, std::string> sets_by_fleet_;
  std::map<std::string, Count> counts_;
};

/// The uid of the set that controls a server, or nothing.
std::string SetUidOf(const Json& server);

}  // namespace scrim::scenarios
