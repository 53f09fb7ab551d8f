#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "fakes/kube/object_store.h"
#include "fakes/xds/fake_proxy.h"
#include "gateway/settings.h"

namespace scrim::scenarios {

using Proxies = std::vector<std::unique_ptr<fakes::FakeProxy>>;

/// What invariants look at. All of it outlives them.
struct Scene {
  const Runtime& clock;
  const fakes::ObjectStore& store;
  const Proxies& proxies;
  const gateway::Settings& settings;
};

/// Something that holds in every scenario, whatever its steps. An error describes a violation.
class Invariant : Pinned {
 public:
  virtual ~Invariant() = default;

  virtual std::string_view name() const = 0;
  virtual Result<void> AfterWrite(const fakes::Change& /*change*/) { return {}; }
  virtual Result<void> AfterPush(const fakes::FakeProxy& /*proxy*/, const fakes::Push& /*push*/) {
    return {};
  }

  /// Need hold only in the end, once faults have stopped.
  virtual Result<void> AtRest() { return {}; }
};

/// No proxy rejects a response.
std::unique_ptr<Invariant> AcceptedConfig();

/// No route names a cluster that its proxy lacks or is still warming.
std::unique_ptr<Invariant> ClosedReferences();

/// Each host that a proxy gets has been a ready endpoint of that Service, and is whitelisted.
std::unique_ptr<Invariant> TrueHosts(const Scene& scene);

/// The controller changes nothing of a user's but to add the ready time, once.
std::unique_ptr<Invariant> ModestWrites();

/// Every proxy holds what a fresh build gives, and each Service with a host has its ready time.
std::unique_ptr<Invariant> Converged(const Scene& scene);

/// For kQuietTime, there was no push, and no write but to a Lease.
std::unique_ptr<Invariant> Quiet(const Scene& scene);

/// Longer than any back-off.
inline constexpr Duration kQuietTime = 40s;

}  // namespace scrim::scenarios
