#pragma once

#include "scenarios/engine/world.h"
#include "scenarios/simulation/simulation.h"

namespace scrim::scenarios {

/// Lets a scenario's steps drive a Simulation.
class SimulatedWorld final : public World {
 public:
  /// The arguments outlive it.
  SimulatedWorld(const Scenario& scenario, std::uint64_t seed, Files& files, Trace& trace);

  EventLoop& loop() override { return simulation_.loop(); }
  Env env() override { return simulation_.env(); }
  kube::Api& api() override { return simulation_.api(); }
  kube::Api& allocations(AllocationRoute via) override;
  Result<std::vector<Json>> Read(const kube::Resource& resource, const kube::Key& key) override;
  fakes::ObjectStore* store() override { return &server().store(); }
  const Proxies& proxies() const override { return simulation_.proxies(); }
  std::uint64_t change_count() const override { return simulation_.change_count(); }
  std::vector<const Manifest*> PrepareApply(const std::vector<Manifest>& manifests) override;
  fakes::Kubelet& kubelet() override { return simulation_.cluster().agents.kubelet; }
  std::vector<const fakes::NodeGroup*> node_groups() const override;
  bool WasCrowded(const std::string& node) override {
    return simulation_.cluster().agents.scheduler.crowded_nodes().contains(node);
  }
  std::set<std::string> undeclared_webhooks() const override {
    return simulation_.network().unknown_origins();
  }
  Result<void> Inject(const Fault& fault) override { return simulation_.Inject(fault); }
  std::optional<std::string> FaultThatHit(const kube::Key& server) const override {
    return simulation_.FaultThatHit(server);
  }
  const std::optional<std::string>& violation() const override { return simulation_.violation(); }
  void Settle(const Task& after_task) override { simulation_.Settle(after_task); }

  Simulation& simulation() { return simulation_; }
  fakes::ApiServer& server() { return simulation_.cluster().server; }

 private:
  Simulation simulation_;
};

}  // namespace scrim::scenarios
