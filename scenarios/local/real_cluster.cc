#include "scenarios/local/real_cluster.h"

#include "base/hash.h"
#include "fakes/cluster/workloads/workload.h"
#include "kube/leader_election.h"
#include "model/fleet.h"
#include "scenarios/local/blocking_call.h"
#include "scenarios/local/cleanup.h"
#include "scenarios/local/real_cluster_world.h"

namespace scrim::scenarios {
namespace {

bool IsLiveControllerLease(const Json& lease, Time now) {
  using kube::LeaderElection;
  const bool held_by_controller =
      kube::KeyOf(lease).name == "agones-controller-lock" ||
      StringAt(lease, {"metadata", "labels", LeaderElection::kManagedByLabel}) ==
          LeaderElection::kManager;
  // A minute allows for clocks that differ.
  const bool renewed = ParseTime(StringAt(lease, {"spec", "renewTime"})).value_or(now) + 1min > now;
  return held_by_controller && renewed && !StringAt(lease, {"spec", "holderIdentity"}).empty();
}

// Agones takes no Lease when it has one replica.
bool IsControllerDeployment(const Json& deployment, Time /*now*/) {
  const std::string name = kube::KeyOf(deployment).name;
  return (name == "agones-controller" || name == "scrim-controller") &&
         At(deployment, {"spec", "replicas"}) != 0;
}

std::optional<std::string> ReasonToSkip(const Step& step, bool has_controller_manager) {
  if (std::holds_alternative<FaultStep>(step.action)) return "needs a simulated fault";
  if (UsesAllocatorService(step)) return "needs the simulated allocator service";
  const auto* apply = std::get_if<ApplyStep>(&step.action);
  const auto* removal = std::get_if<DeleteStep>(&step.action);
  if (!has_controller_manager && removal != nullptr && removal->ref.resource.Is(kube::kNamespaces))
    return "needs a kube-controller-manager to delete a namespace";
  if (apply == nullptr) return std::nullopt;
  for (const auto& [resource, object, location, unserved] : apply->manifests) {
    if (!kube::UidOf(object).empty()) return "restores an object with a uid";
    const bool controlled = fakes::IsSimulatedWorkload(resource) || resource.Is(kube::kPods) ||
                            resource.Is(kube::kEndpoints) || resource.Is(kube::kQuotas) ||
                            resource.plural == model::kFleets.plural ||
                            resource.Is(model::kGameServerSets) || !kube::OwnersOf(object).empty();
    if (controlled && !has_controller_manager)
      return fmt::format("needs a kube-controller-manager for its {}", resource.kind);
  }
  return std::nullopt;
}

}  // namespace

Result<std::unique_ptr<RealCluster>> RealCluster::Connect(Files& files,
                                                          const io::ClusterFlags& flags) {
  std::unique_ptr<RealCluster> cluster(new RealCluster(files));
  ASSIGN_OR_RETURN(io::ClusterConfig config, flags.Load(files));
  ASSIGN_OR_RETURN(cluster->api_, io::HttpApi::Make(cluster->loop_, files, std::move(config)));
  RETURN_IF_ERROR(cluster->InspectCluster());
  return cluster;
}

Result<void> RealCluster::InspectCluster() {
  for (const auto& [resource, shows_controller] :
       {std::pair(kube::kLeases, &IsLiveControllerLease),
        std::pair(kube::kDeployments, &IsControllerDeployment)}) {
    const kube::Reply list =
        CallAndWait(loop_, *api_, {.verb = kube::Verb::kList, .resource = resource});
    if (!list) return Fail("--cluster: cannot list {}: {}", resource.Name(), list.error().message);
    for (const Json& object : At(*list, {"items"}).elements()) {
      if (!shows_controller(object, loop_.Now())) continue;
      return Fail(
          "--cluster: another game-server controller runs here (see {} {}); use a disposable "
          "cluster",
          resource.kind, kube::KeyOf(object).ToString());
    }
  }
  // kube-controller-manager creates this ServiceAccount as soon as it starts.
  const kube::Request account{.resource = kube::kServiceAccounts, .key = {"default", "default"}};
  has_crds_ = CallAndWait(loop_, *api_,
                          {.verb = kube::Verb::kList, .resource = model::kGameServers, .limit = 1})
                  .has_value();
  has_controller_manager_ = CallAndWait(loop_, *api_, account).has_value();
  return {};
}

RunResult RealCluster::Run(const Scenario& scenario, TraceOptions tracing) {
  if (interrupted_) return {.verdict = RunVerdict::kSkipped, .message = "interrupted"};
  for (const Step& step : scenario.steps) {
    if (const auto reason = ReasonToSkip(step, has_controller_manager_)) {
      return {.verdict = RunVerdict::kSkipped,
              .line = step.line,
              .message = fmt::format("line {} {}", step.line, *reason)};
    }
  }
  if (scenario.controller.options.gameservers.cloud_product == "gke-autopilot")
    return {.verdict = RunVerdict::kSkipped,
            .line = 1,
            .message = "line 1 needs a simulated Autopilot"};
  if (!scenario.node_pools.empty())
    return {
        .verdict = RunVerdict::kSkipped, .line = 1, .message = "line 1 needs simulated node pools"};
  if (!scenario.webhooks.empty())
    return {
        .verdict = RunVerdict::kSkipped, .line = 1, .message = "line 1 needs simulated webhooks"};
  if (scenario.start)
    return {
        .verdict = RunVerdict::kSkipped, .line = 1, .message = "line 1 needs a simulated clock"};

  RunScopedApi api(loop_, *api_, Hex(loop_.Random()));
  const Json home =
      kube::NewObject(kube::kNamespaces, {.name = scenario.controller.options.lease.ns});
  Trace trace(tracing);
  std::optional<RealClusterWorld> world;
  const Handle signals = loop_.OnTermination([&] {
    interrupted_ = true;
    if (world) world->Interrupt();
  });
  CallAndWait(loop_, api,
              {.verb = kube::Verb::kCreate, .resource = kube::kNamespaces, .body = home});
  // This run may not write to a Lease that an earlier controller left behind, so use another name.
  app::ControllerConfig config = scenario.controller;
  kube::Key& lease = config.options.lease;
  if (CallAndWait(loop_, api, {.resource = kube::kLeases, .key = lease}) ||
      CallAndWait(loop_, api, {.resource = kube::kLeases, .key = config.options.GameServerLease()}))
    lease.name += "-" + Hex(loop_.Random());
  // Without the CRDs, the gateway would wait for GameServers forever. A step that creates one fails
  // with a message that says what to install.
  if (!has_crds_) {
    config.options.enabled.gameservers = false;
    config.gateway.game_domain.clear();
  }
  world.emplace(loop_, api, config, scenario.games, files_, trace);
  if (interrupted_) world->Interrupt();
  trace.Record("start", {{"scenario", scenario.file}});
  RunResult result = RunScenario(*world, scenario, scenario.seed, trace);
  world.reset();
  if (const Result<void> removed = DeleteRunObjects(loop_, api, has_controller_manager_);
      !removed) {
    result.verdict = RunVerdict::kFailed;
    result.message += (result.message.empty() ? "" : "\n  ") + removed.error().message;
  } else if (interrupted_) {
    result.verdict = RunVerdict::kFailed;
    result.message = "interrupted";
  }
  return result;
}

}  // namespace scrim::scenarios
