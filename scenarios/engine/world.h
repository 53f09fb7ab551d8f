#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/env.h"
#include "fakes/cluster/kubelet/kubelet.h"
#include "fakes/cluster/node_pools/node_group.h"
#include "fakes/kube/object_store.h"
#include "fakes/xds/fake_proxy.h"
#include "kube/api.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

/// What a scenario's steps act on: a cluster, the controller that runs in it, and proxies. It is
/// simulated, or its API server is real. Calls come from outside the loop, and may run it.
class World : NonCopyable {
 public:
  virtual ~World() = default;

  virtual EventLoop& loop() = 0;

  /// For programs that a step runs.
  virtual Env env() = 0;

  /// The API as the scenario's user sees it.
  virtual kube::Api& api() = 0;

  /// Takes GameServerAllocations that way. Only a simulation has the allocator service.
  virtual kube::Api& allocations(AllocationRoute /*via*/) { return api(); }

  /// Reads one object, or all in the namespace if the key has no name, bypassing caches and faults.
  virtual Result<std::vector<Json>> Read(const kube::Resource& resource, const kube::Key& key) = 0;

  /// The objects that Read reads, with their changes. Null if the API server is real.
  virtual fakes::ObjectStore* store() { return nullptr; }

  /// One for each variant of xDS.
  virtual const std::vector<std::unique_ptr<fakes::FakeProxy>>& proxies() const = 0;

  /// Increases whenever Read or a proxy may give a different answer.
  virtual std::uint64_t change_count() const = 0;

  /// Called with a step's objects before they are applied. Returns those that must still be
  /// written, which leaves out the ones that it restored.
  virtual std::vector<const Manifest*> PrepareApply(const std::vector<Manifest>& manifests) = 0;

  virtual fakes::Kubelet& kubelet() = 0;

  virtual std::vector<const fakes::NodeGroup*> node_groups() const { return {}; }

  /// Whether the node lists no limit on Pods, and has had more than a kubelet takes by default.
  virtual bool WasCrowded(const std::string& /*node*/) { return false; }

  /// The servers that autoscalers have called, and that no entry of `webhooks` stands in for.
  virtual std::set<std::string> undeclared_webhooks() const { return {}; }

  /// Fails if the target does not exist.
  virtual Result<void> Inject(const Fault& fault) = 0;

  /// The latest fault that may have ended this GameServer's game.
  virtual std::optional<std::string> FaultThatHit(const kube::Key& /*server*/) const {
    return std::nullopt;
  }

  /// Describes the first invariant that was violated.
  virtual const std::optional<std::string>& violation() const = 0;

  /// Ends the faults, and waits until the system has converged and stopped writing. If it does not,
  /// that is a violation. `after_task`, if not null, runs between the loop's tasks meanwhile.
  virtual void Settle(const Task& after_task) = 0;
};

}  // namespace scrim::scenarios
