#pragma once

#include "app/controller/controller.h"
#include "fakes/cluster/node_agents.h"
#include "locality/watched_node_labels.h"
#include "scenarios/engine/proxies.h"
#include "scenarios/engine/simulated_containers.h"
#include "scenarios/engine/world.h"
#include "scenarios/local/admitting_api.h"
#include "scenarios/local/own_trust_api.h"

namespace scrim::scenarios {

/// The production controller on a real API server, in real time. Proxies, kubelets and games are
/// still simulated. It has no faults, restores nothing, and checks only the invariants on pushes.
class ClusterWorld final : public World {
 public:
  /// The arguments outlive it.
  ClusterWorld(EventLoop& loop, kube::Api& api, const app::ControllerConfig& config,
               const GameScripts& games, Files& files, Trace& trace);

  /// Ends the run as a failure.
  void Interrupt() { interruption_ = "interrupted"; }

  EventLoop& loop() override { return loop_; }
  Env env() override { return process_.env(); }
  kube::Api& api() override { return aggregator_; }
  Result<std::vector<kube::ObjectPtr>> Read(const kube::Resource& resource,
                                            const kube::Key& key) override;
  const Proxies& proxies() const override { return proxies_.all(); }
  std::uint64_t changes() const override { return ticks_ + proxies_.changes(); }
  std::vector<const Manifest*> Admit(const std::vector<Manifest>& manifests) override;
  fakes::Kubelet& kubelet() override { return agents_.kubelet; }
  Result<void> Inject(const Fault& /*fault*/) override {
    return Fail("a real cluster has no simulated faults");
  }
  const std::optional<std::string>& violation() const override {
    return interruption_ ? interruption_ : referee_.violation();
  }
  void Settle() override { loop_.RunFor(200ms); }

 private:
  void Tick();

  EventLoop& loop_;
  std::string sidecar_account_;
  fakes::Webhooks webhooks_;
  AdmittingApi api_;
  OwnTrustApi controller_api_;
  fakes::SimulatedProcess process_;
  SimulatedContainers containers_;
  fakes::NodeAgents agents_;
  locality::WatchedNodeLabels nodes_;
  app::Controller controller_;
  fakes::Aggregator aggregator_;
  Referee referee_;
  WatchedProxies proxies_;
  std::optional<std::string> interruption_;
  std::uint64_t ticks_ = 0;
  Timer tick_;
};

}  // namespace scrim::scenarios
