#pragma once

#include <set>

#include "fakes/kube/object_store.h"

// The admission plugins that kube-apiserver runs on a new Pod by default. An error is the reason
// for a 403, in the words by which Kubernetes's users know it.
namespace scrim::fakes {

/// Fills in what the namespace's LimitRanges give, and holds the Pod to their bounds.
Result<void> AdmitByLimitRanges(const ObjectStore& store, Json& pod);

/// The Pod's account exists, or is one of `assumed`.
Result<void> AdmitByServiceAccount(const ObjectStore& store, const std::set<std::string>& assumed,
                                   const Json& pod);

/// Fills in the priority of the Pod's class, or of the default class.
Result<void> AdmitByPriorityClass(const ObjectStore& store, Json& pod);

/// Adds the overhead, node selector and tolerations of the Pod's RuntimeClass.
Result<void> AdmitByRuntimeClass(const ObjectStore& store, Json& pod);

/// Holds the Pod to the Pod Security Standard that its namespace enforces.
Result<void> AdmitByPodSecurity(const ObjectStore& store, const Json& pod);

}  // namespace scrim::fakes
