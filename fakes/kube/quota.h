#pragma once

#include <map>

#include "fakes/kube/object_store.h"
#include "fakes/kube/pod_resources.h"

namespace scrim::fakes {

/// Holds new objects to the ResourceQuotas of their namespace.
class Quotas : NonCopyable {
 public:
  /// `store` outlives it.
  explicit Quotas(ObjectStore& store);

  /// An error is the reason for a 403.
  Result<void> Admit(const kube::Resource& resource, const Json& object);

 private:
  void OnChange(const StoreChange& change);
  const ResourceList& UsedOf(const Json& quota, const kube::Resource& resource);

  ObjectStore& store_;
  /// By the quota and the resource's name. An entry is counted when it is first needed, and then
  /// follows the changes.
  std::map<kube::Key, std::map<std::string, ResourceList>> used_;
  Handle changes_;
};

}  // namespace scrim::fakes
