#pragma once

#include <string>
#include <vector>

#include "scenarios/engine/world.h"
#include "scenarios/simulation/trace.h"

namespace scrim::scenarios {

struct FailureCauses {
  Strings lines;  // Each completes "because".
  std::vector<ObjectId> concerned;
};

/// Follows the subjects of a failure down to what holds them up: from an autoscaler to its Fleet,
/// its servers, their Pods and their nodes, or from a Service or workload to its Pods. A subject
/// without a name stands for whatever should make objects of its kind in its namespace.
FailureCauses FindFailureCauses(World& world, const RecentChanges& recent,
                                const std::vector<ObjectId>& subjects);

/// The same lines for every Fleet and workload that lacks servers or Pods, and for every autoscaler
/// that cannot act.
Strings DescribeUnfilledWorkloads(World& world, const RecentChanges& recent);

/// The objects that an invariant's message names, as in `gameserver default/duel`.
std::vector<ObjectId> ObjectsNamedIn(const std::string& message);

/// `service/web`, or `service/web in shop`.
std::string DescribeObject(const kube::Resource& resource, const kube::Key& key);

}  // namespace scrim::scenarios
