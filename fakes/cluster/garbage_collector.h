#pragma once

#include <map>
#include <set>
#include <string>

#include "fakes/cluster/direct_client.h"
#include "fakes/runtime/recent_set.h"
#include "kube/index.h"

namespace scrim::fakes {

/// Deletes objects whose owners, namespace or node are gone. An owner that was never seen counts as
/// alive, since a cluster dump rarely holds every owner.
class GarbageCollector : NonCopyable {
 public:
  GarbageCollector(Env env, ApiServer& server);

 private:
  struct ObjectLocation {
    const Kind* kind = nullptr;
    kube::Key key;
  };

  void OnChange(const StoreChange& change);
  Result<void> Collect(const std::string& uid);
  Result<void> DeleteIfOwnersGone(const ObjectLocation& location, const Json& object);
  Result<void> ReleaseDependents(const ObjectLocation& location, const Json& object);
  Result<void> EmptyNamespace(const ObjectLocation& location);
  Result<void> DropOwners(const ObjectLocation& location, const std::set<std::string>& uids);
  Json Find(const std::string& uid) const;
  void Enqueue(const std::string& uid) { queue_.Add({.name = uid}); }

  DirectClient client_;
  std::map<std::string, ObjectLocation> alive_;  // This and the next four use uids.
  RecentSet<std::string> deleted_;
  std::set<std::string> pods_without_node_;  // Pods whose Node was deleted.
  kube::Index<std::string, std::string> dependents_;
  kube::Index<std::string, std::string> by_namespace_;
  kube::WorkQueue queue_;
  Handle changes_;
};

}  // namespace scrim::fakes
