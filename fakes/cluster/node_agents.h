#pragma once

#include "fakes/cluster/kubelet.h"
#include "fakes/cluster/scheduler.h"

namespace scrim::fakes {

/// What makes Pods run, on the fake API or on a real API server that has no kubelets.
struct NodeAgents : Pinned {
  NodeAgents(Env env, kube::Api& api, ContainerRuntime& containers)
      : pods(env, api, {{.resource = kube::kPods}}, ReadRunnablePod),
        nodes(env, api, {{.resource = kube::kNodes}}, model::ReadNode),
        scheduler(env, api, pods, nodes),
        kubelet(env, api, pods, containers) {}

  kube::Informer<RunnablePod> pods;
  kube::Informer<model::Node> nodes;
  Scheduler scheduler;
  Kubelet kubelet;
};

}  // namespace scrim::fakes
