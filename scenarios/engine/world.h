#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/env.h"
#include "fakes/cluster/kubelet.h"
#include "fakes/xds/fake_proxy.h"
#include "kube/api.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

/// What a scenario's steps act on: a cluster, the controller that runs in it, and proxies. It is
/// simulated, or its API server is real. Calls come from outside the loop, and may run it.
class World : Pinned {
 public:
  virtual ~World() = default;

  virtual EventLoop& loop() = 0;

  /// For programs that a step runs.
  virtual Env env() = 0;

  /// The connection of the scenario's user.
  virtual kube::Api& api() = 0;

  /// The true state of one object, or, if the key has no name, of a namespace's.
  virtual Result<std::vector<kube::ObjectPtr>> Read(const kube::Resource& resource,
                                                    const kube::Key& key) = 0;

  /// One for each variant of xDS.
  virtual const std::vector<std::unique_ptr<fakes::FakeProxy>>& proxies() const = 0;

  /// Grows whenever Read or a proxy may answer differently.
  virtual std::uint64_t changes() const = 0;

  /// Is told of a step's objects before they are applied. Returns those that are still to be
  /// written, as one that is restored is not.
  virtual std::vector<const Manifest*> Admit(const std::vector<Manifest>& manifests) = 0;

  virtual fakes::Kubelet& kubelet() = 0;

  /// Fails if the target does not exist.
  virtual Result<void> Inject(const Fault& fault) = 0;

  /// The first invariant that was broken.
  virtual const std::optional<std::string>& violation() const = 0;

  /// Ends the faults, and waits for the system to converge and go quiet. If it does not, there is a
  /// violation.
  virtual void Settle() = 0;
};

}  // namespace scrim::scenarios
