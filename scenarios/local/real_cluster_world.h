#pragma once

#include "app/controller/controller.h"
#include "fakes/cluster/node_agents.h"
#include "locality/watched_node_labels.h"
#include "scenarios/engine/world.h"
#include "scenarios/local/client_side_admission_api.h"
#include "scenarios/local/fake_trust_config_map_api.h"
#include "scenarios/simulation/checked_proxies.h"
#include "scenarios/simulation/simulated_containers.h"

namespace scrim::scenarios {

/// The production controller on a real API server, in real time. Proxies, kubelets and games are
/// still simulated. It injects no faults, restores no objects, and checks only the xDS invariants.
class RealClusterWorld final : public World {
 public:
  /// The arguments must outlive the world.
  RealClusterWorld(EventLoop& loop, kube::Api& api, const app::ControllerConfig& config,
                   const fakes::ImageScripts& games, Files& files, Trace& trace);

  /// Ends the run as a failure.
  void Interrupt() { interruption_ = "interrupted"; }

  EventLoop& loop() override { return loop_; }
  Env env() override { return process_.env(); }
  kube::Api& api() override { return aggregator_; }
  Result<std::vector<Json>> Read(const kube::Resource& resource, const kube::Key& key) override;
  const Proxies& proxies() const override { return proxies_.all(); }
  std::uint64_t change_count() const override { return ticks_ + proxies_.change_count(); }
  std::vector<const Manifest*> PrepareApply(const std::vector<Manifest>& manifests) override;
  fakes::Kubelet& kubelet() override { return agents_.kubelet; }
  Result<void> Inject(const Fault& /*fault*/) override {
    return Fail("a real cluster has no simulated faults");
  }
  const std::optional<std::string>& violation() const override {
    return interruption_ ? interruption_ : invariant_checker_.violation();
  }
  void Settle(const Task& /*after_task*/) override { loop_.RunFor(200ms); }

 private:
  void RemoveNotReadyTaint(const fakes::SchedulableNode& node);
  void Tick();

  EventLoop& loop_;
  std::string sidecar_account_;
  fakes::Webhooks webhooks_;
  ClientSideAdmissionApi api_;
  FakeTrustConfigMapApi controller_api_;
  fakes::SimulatedProcess process_;
  SimulatedContainers containers_;
  fakes::NodeAgents agents_;
  locality::WatchedNodeLabels nodes_;
  app::Controller controller_;
  fakes::Aggregator aggregator_;
  InvariantChecker invariant_checker_;
  CheckedProxies proxies_;
  std::optional<std::string> interruption_;
  std::uint64_t ticks_ = 0;
  Timer tick_;
  Handle node_changes_;
  std::vector<Handle> taint_removals_;
};

}  // namespace scrim::scenarios
