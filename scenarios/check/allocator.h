#pragma once

#include "scenarios/check/deployments.h"

namespace scrim::scenarios {

/// The chart values under `allocator` that serve as agones-allocator does, in its namespace and
/// with its Secrets. A variable that is not valid is an error.
Result<Json> AllocatorValues(const std::string& ns, const DeploymentSettings& settings);

/// Whether this Service is in the allocator's namespace, and leads to its ports for matchmakers.
bool LeadsToAllocator(const Json& service, const Json& allocator_values);

struct ServiceSettings {
  Json values;      // For `allocator.service`.
  Strings dropped;  // What those do not hold.
};

ServiceSettings ReadServiceSettings(const Field& service);

/// An object's annotations, without those that Helm and kubectl keep on it.
Json OwnAnnotations(const Json& object);

}  // namespace scrim::scenarios
