#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/field.h"
#include "kube/resource.h"

// The other objects that a Pod names.
namespace scrim::fakes {

/// A Secret or ConfigMap that must exist. Those marked `optional` get none.
struct ConfigReference {
  const kube::Resource* resource = nullptr;
  std::string name;
  std::string key;     // Empty if any keys will do.
  std::string volume;  // Empty for a variable.
};

std::vector<ConfigReference> ReadVolumeReferences(const Field& pod_spec);
std::vector<ConfigReference> ReadVariableReferences(const Field& container);

std::string ServiceAccountOf(const Json& pod_spec);

/// The value of a PriorityClass that every cluster has.
std::optional<int> SystemPriorityOf(const std::string& priority_class);

/// The spec of a Pod, or of the Pods that a workload, GameServer, set or Fleet makes. Null for
/// other objects.
const Json& PodSpecOf(const Json& object);

}  // namespace scrim::fakes
