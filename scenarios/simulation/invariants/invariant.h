#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "fakes/game/fake_game.h"
#include "fakes/kube/object_store.h"
#include "fakes/xds/fake_proxy.h"
#include "gameserver/port_allocator.h"
#include "gateway/settings.h"
#include "scenarios/simulation/invariants/excuse.h"
#include "scenarios/simulation/invariants/sdk_call.h"

namespace scrim::scenarios {

using Proxies = std::vector<std::unique_ptr<fakes::FakeProxy>>;

/// The user under which the store records the sidecars' writes.
inline constexpr const char* kSidecarUser = "sidecar";

/// The state that invariants inspect. Everything here outlives them.
struct InvariantContext {
  const Runtime& clock;
  const fakes::ObjectStore& store;
  const Proxies& proxies;
  const gateway::GatewaySettings& gateway_settings;
  const gameserver::GameServerSettings& gameserver_settings;
  std::function<std::vector<gameserver::HostPortUsage>()> host_port_usage_per_replica;
  std::function<bool()> caches_may_lag;  // By more than the network's delay.
  std::function<bool()> may_have_two_leaders = [] { return false; };
  /// Whether a fault may keep the leader from acting now, or may have within the last minute.
  std::function<bool()> leader_may_be_blocked = [] { return false; };
  ExcuseCallback on_excuse_used = [](Excuse) {};

  /// Returns `applies`, and records the excuse as used if it is true. Call this only where the
  /// invariant would otherwise fail.
  bool UseExcuseIf(Excuse excuse, bool applies) const {
    if (applies) on_excuse_used(excuse);
    return applies;
  }
};

/// A GameServerAllocation that was answered, as its matchmaker saw it.
struct AnsweredAllocation {
  const std::string& ns;
  const Json& request;
  std::uint64_t sent_at_revision = 0;
  const kube::Reply& reply;

  const Json& spec() const { return At(request, {"spec"}); }
  const std::string& idempotency_key() const {
    return StringAt(request, {"metadata", "annotations", "scrim.dev/idempotency-key"});
  }

  /// `state()` and the name in `server()` are empty if the reply is an error.
  std::string state() const { return reply ? StringAt(*reply, {"status", "state"}) : ""; }
  kube::Key server() const {
    return {ns, reply ? StringAt(*reply, {"status", "gameServerName"}) : ""};
  }
};

/// A property that must hold in every scenario. A returned error describes a violation.
class Invariant : NonCopyable {
 public:
  virtual ~Invariant() = default;

  virtual std::string_view name() const = 0;
  virtual Result<void> AfterWrite(const fakes::StoreChange& /*change*/) { return {}; }
  virtual Result<void> AfterPush(const fakes::FakeProxy& /*proxy*/, const fakes::Push& /*push*/) {
    return {};
  }

  virtual Result<void> AfterAllocation(const AnsweredAllocation& /*allocation*/) { return {}; }

  virtual Result<void> AfterSdkCall(const SdkCall& /*call*/) { return {}; }

  /// Checks what only has to hold eventually, after the faults have stopped.
  virtual Result<void> CheckSteadyState() { return {}; }

  /// Called once the last step has run and the faults have stopped.
  virtual void OnStepsFinished() {}

  /// Called once every CheckSteadyState has passed.
  virtual void BeforeControllerRestart() {}
};

/// No proxy rejects a response.
std::unique_ptr<Invariant> MakeAcceptedConfigInvariant();

/// No route names a cluster that its proxy lacks or is still warming.
std::unique_ptr<Invariant> MakeClosedReferencesInvariant(ExcuseCallback on_excuse_used =
                                                             [](Excuse) {});

/// Each host that a proxy gets has been a ready endpoint of that Service, and is whitelisted.
std::unique_ptr<Invariant> MakeTrueHostsInvariant(const InvariantContext& context);

/// Apart from writing Agones's kinds and game Pods, the controller only adds a Service's ready
/// time, once.
std::unique_ptr<Invariant> MakeModestWritesInvariant();

/// Each Allocated reply has its own write, to a server that matched a selector, and describes that
/// server correctly.
std::unique_ptr<Invariant> MakeOneGrantInvariant();

/// An idempotency key gets no second server while its first one stays Allocated.
std::unique_ptr<Invariant> MakeOneServerPerKeyInvariant(const InvariantContext& context);

/// Each acknowledged SDK call takes effect, once, while its Pod lives.
std::unique_ptr<Invariant> MakeCallsTakeEffectInvariant(const InvariantContext& context);

/// No allocation is refused while a matching server has been available since the request was sent,
/// or while a Fleet's status counts one.
std::unique_ptr<Invariant> MakeHonestRefusalInvariant(const InvariantContext& context);

/// The controller ends a server that is in use only when its Pod or node has failed. In use means
/// Allocated or Reserved, or reported as such to its game or matchmaker.
std::unique_ptr<Invariant> MakeMatchesSafeInvariant(const InvariantContext& context);

/// Each change of state is one that its writer may make, and none revives a server. No write puts a
/// counter or list above its capacity.
std::unique_ptr<Invariant> MakeLegalTransitionsInvariant(const InvariantContext& context);

/// No two Pods of a node share a host port. A server's ports are distinct, in range, and fixed once
/// published. Eventually, each replica's host port usage equals the servers' ports.
std::unique_ptr<Invariant> MakeSoundPortsInvariant(const InvariantContext& context);

/// A server gets no second Pod, and keeps its finalizer until its Pod has gone.
std::unique_ptr<Invariant> MakePodOwnershipInvariant(const InvariantContext& context);

/// A server that becomes Ready has the node, address and ports of its Pod.
std::unique_ptr<Invariant> MakeTrueEndpointInvariant();

/// A Fleet gets one set per template, no children once it is being deleted, and no servers beyond
/// its replicas and surge. A rolling update, or a move off a cordoned node, keeps the minimum of
/// Ready servers.
std::unique_ptr<Invariant> MakeFleetBoundsInvariant(const InvariantContext& context);

/// A Fleet's status counts no allocation twice, and a rollout is held only for a set whose servers
/// have ended by themselves.
std::unique_ptr<Invariant> MakeTrueFleetReportsInvariant();

/// Eventually, each Fleet and set has the servers that it asks for, and a status that counts them.
std::unique_ptr<Invariant> MakeFleetsSettleInvariant(const InvariantContext& context,
                                                     const fakes::ImageScripts& games);

/// A controller that restarts in a steady state writes nothing.
std::unique_ptr<Invariant> MakeCalmRestartInvariant(const InvariantContext& context);

/// Eventually, no server waits for the controller, no Pod outlives its server, and deletions
/// finish.
std::unique_ptr<Invariant> MakeNothingStuckInvariant(const InvariantContext& context);

/// Eventually, a request for each Service can reach its ready endpoints and no others.
std::unique_ptr<Invariant> MakeTrueRoutesInvariant(const InvariantContext& context);

/// Eventually, every proxy has the resources that a newly started gateway would serve, and each
/// Service with a host has its ready time.
std::unique_ptr<Invariant> MakeConvergedInvariant(const InvariantContext& context);

/// Eventually, there is no push for kQuietTime, and no write except to a Lease. If servers keep
/// ending, they must instead be replaced at a bounded rate.
std::unique_ptr<Invariant> MakeQuietInvariant(const InvariantContext& context);

/// Longer than any back-off.
inline constexpr Duration kQuietTime = 40s;

}  // namespace scrim::scenarios
