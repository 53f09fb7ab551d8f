#include "fakes/cluster/cluster.h"

#include "fakes/cluster/direct_client.h"

namespace scrim::fakes {

Cluster::Cluster(Env env, Kinds kinds, ContainerRuntime& containers)
    : server(env.runtime, std::move(kinds)),
      garbage(env, server),
      events(env, server),
      deployments(env, server),
      stateful_sets(env, server),
      daemon_sets(env, server),
      jobs(env, server),
      taint_eviction(env, server),
      endpoints(env, server),
      agents_api(env.runtime, server, "node-agents"),
      agents(env, agents_api, containers),
      env_(env) {}

void Cluster::RegisterWebhooks(http::Handler& service) {
  webhooks_.emplace(
      [&service](const http::Request& request) { return service.Serve(request).TakeIfReady(); });
  autopilot_.emplace(server.store(), *webhooks_);
  server.SetAdmission(*autopilot_);
}

kube::Api& Cluster::RegisterApiService(http::Handler& service, const std::string& user) {
  DirectClient(env_, server, "cluster").Put(kube::kConfigMaps, Aggregator::TrustConfigMap());
  admin_connection_.emplace(env_.runtime, server, user, FakeApi::Order::kAsSent);
  aggregator_.emplace(env_.runtime, *admin_connection_, service);
  return admin_api_.emplace(env_.runtime, *aggregator_, admin_faults);
}

}  // namespace scrim::fakes
