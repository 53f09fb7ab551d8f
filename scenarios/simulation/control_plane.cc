#include "scenarios/simulation/control_plane.h"

#include "apiserver/responses.h"
#include "fakes/cluster/autopilot_webhook.h"
#include "fakes/cluster/direct_client.h"
#include "scenarios/simulation/fault.h"

namespace scrim::scenarios {

ControlPlane::ControlPlane(Env env, const ReplicaContext& context, bool with_allocator,
                           Trace& trace)
    : runtime_(env.runtime) {
  const app::ControllerOptions& options = context.config.options;
  const fakes::DirectClient installer(env, context.server, "cluster");
  if (installer.store().Find(kube::kNamespaces, {.name = options.lease.ns}) == nullptr)
    installer.Put(kube::kNamespaces,
                  kube::NewObject(kube::kNamespaces, {.name = options.lease.ns}));
  if (options.gameservers.cloud_product == "gke-autopilot")
    installer.Put(kube::kMutatingWebhooks, fakes::AutopilotWebhook::Configuration());
  // The first replica starts as the leader, so that `crash: controller/0` means one thing on every
  // seed.
  for (const kube::Key& key : {options.lease, options.GameServerLease()}) {
    Json lease = kube::NewObject(kube::kLeases, key);
    lease["spec"] = {{"holderIdentity", LeaseIdentity(0)}, {"leaseDurationSeconds", 15}};
    installer.Put(kube::kLeases, std::move(lease));
  }
  for (const ChartDeployment& deployment : kChartDeployments) {
    if (!deployment.enabled && !with_allocator) continue;
    for (int i = 0; i < kReplicasPerDeployment; ++i)
      replicas_.emplace_back(context, deployment, i, trace.LogWriterFor(deployment.ReplicaName(i)));
  }
  gateways_ = ReplicasOf(kGatewayDeployment.name);
  apiservers_ = ReplicasOf(kApiServerDeployment.name);
  allocators_ = ReplicasOf(kAllocatorDeployment.name);
}

std::vector<Replica*> ControlPlane::ReplicasOf(const std::string& target) {
  std::vector<Replica*> included;
  for (Replica& replica : replicas_) {
    if (TargetIncludes(target, replica.name())) included.push_back(&replica);
  }
  return included;
}

void ControlPlane::ServeXds(std::unique_ptr<xds::Sink> sink) {
  gateways_[runtime_.Random() % gateways_.size()]->ConnectXds(std::move(sink));
}

Replica* ControlPlane::ChooseReady(const std::vector<Replica*>& replicas) {
  const std::size_t first = runtime_.Random() % kReplicasPerDeployment;
  Replica* chosen = nullptr;
  for (std::size_t i = 0; i < replicas.size(); ++i) {
    Replica* replica = replicas[(first + i) % replicas.size()];
    if (!replica->IsReady()) continue;
    chosen = replica;
    if (!replica->terminating()) break;
  }
  return chosen;
}

Future<http::Response> ControlPlane::Serve(const http::Request& request) {
  if (Replica* chosen = ChooseReady(apiservers_)) return chosen->Serve(request);
  return apiserver::StatusResponse({.message = "no replica of Scrim's API server is ready"});
}

std::vector<gameserver::HostPortUsage> ControlPlane::HostPortUsagePerReplica() {
  std::vector<gameserver::HostPortUsage> usages;
  for (Replica& replica : replicas_) {
    if (replica.controller() == nullptr) continue;
    if (auto usage = replica.controller()->host_port_usage()) usages.push_back(std::move(*usage));
  }
  return usages;
}

}  // namespace scrim::scenarios
