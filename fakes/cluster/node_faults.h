#pragma once

#include <string>

#include "fakes/cluster/actor.h"
#include "fakes/cluster/kubelet.h"

// Each starts a fault, and returns what ends it. Dropping that without calling it just stops time
// for the fault.
namespace scrim::fakes {

/// The node's kubelet stops. After 50s the node and its Pods are not ready, and 300s later the Pods
/// are evicted; they stay terminating until the node is back.
Task TakeNodeDown(Env env, ApiServer& server, Kubelet& kubelet, const std::string& node);

/// Cordons the node, and evicts its Pods as fast as their disruption budgets allow.
Task DrainNode(Env env, ApiServer& server, const std::string& node);

}  // namespace scrim::fakes
