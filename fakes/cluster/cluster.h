#pragma once

#include "fakes/cluster/deployment_controller.h"
#include "fakes/cluster/endpoints_controller.h"
#include "fakes/cluster/event_expiry.h"
#include "fakes/cluster/garbage_collector.h"
#include "fakes/cluster/node_agents.h"
#include "fakes/kube/fake_api.h"

namespace scrim::fakes {

/// A simulated Kubernetes: the API server, and the actors that give manifests their effect.
struct Cluster : Pinned {
  Cluster(Env env, Kinds kinds, ContainerRuntime& containers)
      : server(env.runtime, std::move(kinds)),
        garbage(env, server),
        events(env, server),
        deployments(env, server),
        endpoints(env, server),
        agents_api(env.runtime, server, "node-agents"),
        agents(env, agents_api, containers) {}

  ApiServer server;
  GarbageCollector garbage;
  EventExpiry events;
  DeploymentController deployments;
  EndpointsController endpoints;
  FakeApi agents_api;
  NodeAgents agents;
};

}  // namespace scrim::fakes
