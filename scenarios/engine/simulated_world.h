#pragma once

#include <map>
#include <memory>
#include <vector>

#include "fakes/cluster/autopilot.h"
#include "fakes/cluster/cluster.h"
#include "fakes/kube/aggregator.h"
#include "fakes/runtime/simulated_runtime.h"
#include "scenarios/engine/control_plane.h"
#include "scenarios/engine/fault_injector.h"
#include "scenarios/engine/proxies.h"
#include "scenarios/engine/refereed_api.h"
#include "scenarios/engine/simulated_containers.h"
#include "scenarios/engine/world.h"

namespace scrim::scenarios {

/// The production controller on fakes, in simulated time. It is up and idle once it is made.
class SimulatedWorld final : public World {
 public:
  /// The arguments outlive it.
  SimulatedWorld(const Scenario& scenario, std::uint64_t seed, Files& files, Trace& trace);

  EventLoop& loop() override { return runtime_; }
  Env env() override { return process_.env(); }
  kube::Api& api() override { return refereed_api_; }
  Result<std::vector<kube::ObjectPtr>> Read(const kube::Resource& resource,
                                            const kube::Key& key) override;
  const Proxies& proxies() const override { return proxies_.all(); }
  std::uint64_t changes() const override { return writes_ + proxies_.changes(); }
  std::vector<const Manifest*> Admit(const std::vector<Manifest>& manifests) override;
  fakes::Kubelet& kubelet() override { return cluster_.agents.kubelet; }
  Result<void> Inject(const Fault& fault) override { return injector_.Inject(fault); }
  const std::optional<std::string>& violation() const override { return referee_.violation(); }
  void Settle() override;

  fakes::ApiServer& server() { return cluster_.server; }

  /// Sends later connections of the proxies elsewhere, as a test of the invariants must.
  void Redirect(fakes::FakeProxy::Dial dial) { dial_ = std::move(dial); }

 private:
  Handle Observe(std::uint64_t seed);
  void AddInvariants();

  const Scenario& scenario_;
  Trace& trace_;
  fakes::SimulatedRuntime runtime_;
  fakes::SimulatedProcess process_;
  fakes::ApiFaults faults_;
  SimulatedContainers containers_;
  fakes::Cluster cluster_;
  fakes::FakeApi sidecar_network_;
  fakes::FaultyApi sidecar_api_;
  fakes::ApiFaults user_faults_;  // Only outages reach the scenario's own steps.
  fakes::FakeApi user_network_;
  Referee referee_;
  std::uint64_t writes_ = 0;
  Handle store_changes_;
  Handle sdk_calls_;
  ControlPlane control_plane_;
  fakes::Aggregator aggregator_;
  fakes::FaultyApi user_api_;
  RefereedApi refereed_api_;
  fakes::Webhooks webhooks_;
  fakes::Autopilot autopilot_;
  fakes::FakeProxy::Dial dial_;
  WatchedProxies proxies_;
  FaultInjector injector_;
};

}  // namespace scrim::scenarios
