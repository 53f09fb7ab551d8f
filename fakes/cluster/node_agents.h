#pragma once

#include "fakes/cluster/kubelet/kubelet.h"
#include "fakes/cluster/scheduler/scheduler.h"

namespace scrim::fakes {

/// What makes Pods run, on the fake API or on a real API server that has no kubelets.
struct NodeAgents : NonCopyable {
  NodeAgents(Env env, kube::Api& api, ContainerRuntime& containers)
      : pods(env, api, {{.resource = kube::kPods}}, ReadRunnablePod),
        nodes(env, api, {{.resource = kube::kNodes}}, ReadSchedulableNode),
        scheduler(env, api, pods, nodes),
        kubelet(env, api, pods, containers) {}

  kube::Informer<RunnablePod> pods;
  kube::Informer<SchedulableNode> nodes;
  Scheduler scheduler;
  Kubelet kubelet;
};

}  // namespace scrim::fakes
