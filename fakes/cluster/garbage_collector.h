#pragma once

#include <map>
#include <set>
#include <string>

#include "fakes/cluster/actor.h"
#include "fakes/runtime/recent.h"
#include "kube/index.h"

namespace scrim::fakes {

/// Deletes what has lost all its owners, its namespace or its node. An owner that was never seen
/// counts as alive, since a dump rarely holds every one.
class GarbageCollector : Pinned {
 public:
  GarbageCollector(Env env, ApiServer& server);

 private:
  struct Place {
    const Kind* kind = nullptr;
    kube::Key key;
  };

  void OnChange(const Change& change);
  Result<void> Examine(const std::string& uid);
  Result<void> FollowOwners(const Place& place, const Json& object);
  Result<void> ReleaseDependents(const Place& place, const Json& object);
  Result<void> EmptyNamespace(const Place& place);
  Result<void> DropOwners(const Place& place, const std::set<std::string>& uids);
  kube::ObjectPtr Find(const std::string& uid) const;
  void Enqueue(const std::string& uid) { queue_.Add({.name = uid}); }

  Actor actor_;
  std::map<std::string, Place> alive_;  // By uid, as are all of these.
  Recent<std::string> deleted_;
  std::set<std::string> stranded_;  // Pods whose Node was deleted.
  kube::Index<std::string, std::string> dependents_;
  kube::Index<std::string, std::string> by_namespace_;
  kube::WorkQueue queue_;
  Handle changes_;
};

}  // namespace scrim::fakes
