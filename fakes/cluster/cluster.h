#pragma once

#include <optional>
#include <string>

#include "fakes/cluster/autopilot_webhook.h"
#include "fakes/cluster/endpoints_controller.h"
#include "fakes/cluster/event_expiry.h"
#include "fakes/cluster/garbage_collector.h"
#include "fakes/cluster/node_agents.h"
#include "fakes/cluster/taint_eviction_controller.h"
#include "fakes/cluster/workloads/daemon_set_controller.h"
#include "fakes/cluster/workloads/deployment_controller.h"
#include "fakes/cluster/workloads/job_controller.h"
#include "fakes/cluster/workloads/stateful_set_controller.h"
#include "fakes/kube/aggregator.h"
#include "fakes/kube/fake_api.h"
#include "fakes/kube/faulty_api.h"

namespace scrim::fakes {

/// A simulated Kubernetes with nothing installed: the API server, the built-in controllers, the
/// scheduler and kubelets.
class Cluster : NonCopyable {
 public:
  Cluster(Env env, Kinds kinds, ContainerRuntime& containers);

  /// Sends the admission reviews of Scrim's webhooks to `service` from now on. It must live as long
  /// as writes are made.
  void RegisterWebhooks(http::Handler& service);

  /// Makes `service` the server of the aggregated kinds. Returns the connection by which the
  /// administrator `user` reaches those and all other kinds. Call this once.
  kube::Api& RegisterApiService(http::Handler& service, const std::string& user);

  ApiServer server;
  ApiFaults workload_faults;  // For the FaultyApi of each process that runs in the cluster.
  ApiFaults admin_faults;     // For the administrator's connection.
  GarbageCollector garbage;
  EventExpiry events;
  DeploymentController deployments;
  StatefulSetController stateful_sets;
  DaemonSetController daemon_sets;
  JobController jobs;
  TaintEvictionController taint_eviction;
  EndpointsController endpoints;
  FakeApi agents_api;
  NodeAgents agents;

 private:
  Env env_;
  std::optional<Webhooks> webhooks_;
  std::optional<AutopilotWebhook> autopilot_;
  std::optional<FakeApi> admin_connection_;
  std::optional<Aggregator> aggregator_;
  std::optional<FaultyApi> admin_api_;
};

}  // namespace scrim::fakes
