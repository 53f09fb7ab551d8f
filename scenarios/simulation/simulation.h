#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fakes/cluster/cluster.h"
#include "fakes/cluster/node_pools/cluster_autoscaler.h"
#include "fakes/runtime/simulated_runtime.h"
#include "scenarios/simulation/allocation_checking_api.h"
#include "scenarios/simulation/allocator_client.h"
#include "scenarios/simulation/checked_proxies.h"
#include "scenarios/simulation/control_plane.h"
#include "scenarios/simulation/fault_injector.h"
#include "scenarios/simulation/simulated_containers.h"

namespace scrim::scenarios {

struct SimulationOptions {
  /// These two outlive the Simulation.
  const app::ControllerConfig& controller;
  const fakes::ImageScripts& games;

  fakes::Kinds kinds;
  std::vector<fakes::NodePool> node_pools;
  std::vector<fakes::WebhookScript> webhooks;
  bool allocator_service = false;
  std::uint64_t seed = 1;
  std::optional<Time> start;  // The time at which the constructor returns.
  std::string name;           // For the first event of the trace.
};

/// Scrim's production processes on a fakes::Cluster, in simulated time, with sidecars, games and
/// proxies. It checks the invariants as it runs. It is running and idle once constructed. Calls
/// come from outside the loop.
class Simulation : NonCopyable {
 public:
  /// `files` and `trace` outlive it.
  Simulation(const SimulationOptions& options, Files& files, Trace& trace);

  EventLoop& loop() { return runtime_; }
  Env env() { return process_.env(); }
  fakes::Cluster& cluster() { return cluster_; }
  const fakes::ClusterAutoscaler& autoscaler() const { return *autoscaler_; }
  const fakes::FakeNetwork& network() const { return network_; }

  /// An administrator's connection. Of the faults, only an API outage affects it.
  kube::Api& api() { return admin_api_; }

  /// Takes GameServerAllocations to the allocator service, if the options have deployed it.
  kube::Api& allocator(allocator_service::Encoding encoding) {
    return encoding == allocator_service::Encoding::kJson ? checked_rest_ : checked_grpc_;
  }

  const Proxies& proxies() const { return proxies_.all(); }

  /// Increases whenever the store or a proxy changes.
  std::uint64_t change_count() const { return writes_ + proxies_.change_count(); }

  /// Stores objects from a real cluster as they are. If a GameServer's Pod or Node, or an object
  /// that a Pod refers to, is then missing, it is guessed.
  void Restore(const std::vector<Json>& objects);

  /// Fails if the target does not exist.
  Result<void> Inject(const Fault& fault) { return injector_.Inject(fault); }

  /// The latest fault that may have ended this GameServer's game.
  std::optional<std::string> FaultThatHit(const kube::Key& server) const {
    return injector_.FaultThatHit(server);
  }

  /// Ends the faults, the scaling of node pools and the changes of webhooks' replies, and runs
  /// until the system has converged and stopped writing. If it does not, that is a violation.
  void Settle(const Task& after_task);

  /// Describes the first invariant that was violated.
  const std::optional<std::string>& violation() const { return invariant_checker_.violation(); }

  /// Makes the proxies use `dial` for later connections. For tests of the invariants.
  void RedirectProxies(fakes::FakeProxy::Dial dial) { dial_ = std::move(dial); }

 private:
  fakes::ObjectStore& store() { return cluster_.server.store(); }
  Handle StartTrace(const SimulationOptions& options);
  void GuessReferences(const std::vector<Json>& objects);
  void AddInvariants(const fakes::ImageScripts& games);

  const app::ControllerConfig& config_;
  Trace& trace_;
  fakes::SimulatedRuntime runtime_;
  fakes::SimulatedProcess process_;
  SimulatedContainers containers_;
  fakes::Cluster cluster_;
  fakes::FakeApi unfaulted_sidecar_api_;
  fakes::FaultyApi sidecar_api_;
  InvariantChecker invariant_checker_;
  std::uint64_t writes_ = 0;
  Handle store_changes_;
  Handle sdk_calls_;
  fakes::FakeNetwork network_;
  ControlPlane control_plane_;
  AllocationCheckingApi admin_api_;
  AllocatorClient grpc_{runtime_, control_plane_, allocator_service::Encoding::kProtobuf};
  AllocatorClient rest_{runtime_, control_plane_, allocator_service::Encoding::kJson};
  AllocationCheckingApi checked_grpc_{grpc_, store(), invariant_checker_};
  AllocationCheckingApi checked_rest_{rest_, store(), invariant_checker_};
  fakes::FakeProxy::Dial dial_;
  CheckedProxies proxies_;
  FaultInjector injector_;
  std::optional<fakes::ClusterAutoscaler> autoscaler_;  // Made once the others have started.
};

}  // namespace scrim::scenarios
