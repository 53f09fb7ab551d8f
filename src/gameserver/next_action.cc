#include "gameserver/next_action.h"

#include "gameserver/publish_address.h"
#include "gameserver/termination.h"
#include "model/pinned_ports.h"

namespace scrim::gameserver {
namespace {

using model::GameServerState;

UpdateServer Irreversible(UpdateServer update) {
  update.irreversible = true;
  return update;
}

Action FinishDeletion(const ServerSnapshot& snapshot) {
  model::GameServer after = snapshot.server;
  const auto ours = std::erase_if(after.finalizers, [](const std::string& name) {
    return name == model::kFinalizer || name == model::kOldFinalizer;
  });
  if (ours == 0) return Wait{};
  if (snapshot.pod == nullptr) return UpdateServer{.after = std::move(after), .irreversible = true};
  return snapshot.pod->meta.deleting ? Action(Wait{}) : DeletePod{};
}

Action HandleDevelopmentServer(const ServerSnapshot& snapshot, const std::string& address) {
  if (snapshot.server.status.state >= GameServerState::kReady) return Wait{};
  model::GameServer after = snapshot.server;
  after.status.node = address;
  after.status.address = address;
  after.status.addresses = {{"InternalIP", address}};
  PublishPorts(after);
  return MoveToState(std::move(after), GameServerState::kReady, "A development server needs no Pod",
                     snapshot.now);
}

UpdateServer RestorePorts(model::GameServer server, std::vector<model::GamePort> ports) {
  server.spec.ports = std::move(ports);
  return {std::move(server),
          kube::Event{
              "PortsRestored",
              "Its ports were edited, and are put back; for other ports, make a new GameServer"}};
}

Action HandleCreating(const ServerSnapshot& snapshot) {
  model::GameServer after = snapshot.server;
  // A host port is missing if the server was edited before its ports were pinned.
  const auto lacks_host_port = [](const model::GamePort& port) {
    return port.HasDynamicHostPort() && port.host_port == 0;
  };
  if (snapshot.pod == nullptr && std::ranges::any_of(after.spec.ports, lacks_host_port))
    return AssignPorts{};

  after.spec.ports = model::SplitByProtocol(after.spec.ports);
  model::PinPorts(after);
  if (snapshot.pod != nullptr)
    return MoveToState(std::move(after), GameServerState::kStarting, "The Pod is made",
                       snapshot.now);
  if (after.annotations != snapshot.server.annotations) return UpdateServer{std::move(after)};
  return CreatePod{};
}

// An edit that bypassed the webhook dropped the status. The server may hold a match, unless its
// annotations show that it was never allocated. In that case it becomes Unhealthy, because nothing
// tells whether its game was ready.
Action RecoverState(const ServerSnapshot& snapshot) {
  model::GameServer after = snapshot.server;
  if (after.annotations.contains(model::kVersionAnnotation) &&
      !after.annotations.contains(model::kLastAllocatedAnnotation))
    return MoveToState(std::move(after), GameServerState::kUnhealthy,
                       "An edit has dropped its status", snapshot.now);
  after.status.counters.insert(after.spec.counters.begin(), after.spec.counters.end());
  after.status.lists.insert(after.spec.lists.begin(), after.spec.lists.end());
  return MoveToState(std::move(after), GameServerState::kAllocated,
                     "An edit has dropped its status, and it may hold a match", snapshot.now);
}

/// Without a native sidecar the kubelet restarts a crashed game; only a new container id shows it.
bool NeedsContainerId(const ServerSnapshot& snapshot) {
  return !snapshot.pod->native_sidecar &&
         snapshot.server.status.state >= GameServerState::kRequestReady &&
         !snapshot.server.annotations.contains(model::kReadyContainerAnnotation);
}

Action SyncWithPod(const ServerSnapshot& snapshot, const CloudProduct& product) {
  const model::GameServer& server = snapshot.server;
  const model::GamePod& pod = *snapshot.pod;
  const GameServerState state = server.status.state;
  if (snapshot.node == nullptr) return Wait{};
  model::GameServer after = server;
  if (const Result<void> published = PublishAddress(pod, *snapshot.node, product, after);
      !published)
    return MoveToState(server, GameServerState::kError, published.error().message, snapshot.now);
  if (after.spec.ports != server.spec.ports) model::PinPorts(after);
  if (after.status.address.empty()) return Wait{};
  if (state == GameServerState::kStarting)
    return MoveToState(std::move(after), GameServerState::kScheduled,
                       "The address and ports are known", snapshot.now);

  const bool needs_container_id = NeedsContainerId(snapshot);
  if (needs_container_id) {
    if (!pod.game.running) return Wait{};
    if (ValueOf(pod.annotations, model::kReadyContainerAnnotation) != pod.game.container_id)
      return AnnotatePod{pod.game.container_id};
    after.annotations[model::kReadyContainerAnnotation] = pod.game.container_id;
  }
  if (state == GameServerState::kRequestReady && !NodeLacksAddress(after, snapshot.node))
    return MoveToState(std::move(after), GameServerState::kReady, "The game is ready",
                       snapshot.now);
  if (needs_container_id || after.status != server.status || after.labels != server.labels)
    return UpdateServer{std::move(after)};
  if (state >= GameServerState::kReady && snapshot.address_lost_at)
    return Wait{*snapshot.address_lost_at + kAddressLossTimeout};
  return Wait{};
}

}  // namespace

UpdateServer MoveToState(model::GameServer server, GameServerState state, std::string why,
                         Time now) {
  using Type = kube::Event::Type;
  server.status.state = state;
  if (state == GameServerState::kReady)
    server.ClearAllocationTokens();  // Agones's sidecar keeps them.
  if (IsFinal(state)) server.End(state, why, now);
  // An Event costs as much as the write that it is about, and a set makes servers by the thousand.
  if (state <= GameServerState::kReady && !server.set_uid.empty()) return {std::move(server)};
  const Type type = state == GameServerState::kUnhealthy || state == GameServerState::kError
                        ? Type::kWarning
                        : Type::kNormal;
  return {std::move(server), kube::Event{NameOf(state), std::move(why), type}};
}

bool NodeLacksAddress(const model::GameServer& server, const model::Node* node) {
  return node != nullptr && !server.status.address.empty() &&
         std::ranges::count(node->addresses, server.status.address, &model::NodeAddress::address) ==
             0;
}

Action NextAction(const ServerSnapshot& snapshot, const CloudProduct& product) {
  const model::GameServer& server = snapshot.server;
  const GameServerState state = server.status.state;
  if (server.meta.deleting) return FinishDeletion(snapshot);
  if (state == GameServerState::kShutdown) return DeleteServer{};
  if (IsFinal(state)) return Wait{};
  if (state == GameServerState::kNone && snapshot.pod == nullptr) {
    return Irreversible(MoveToState(
        server, GameServerState::kError,
        "It was made without the mutating webhook; install that, and make it again", snapshot.now));
  }
  if (const auto address = server.DevAddress()) return HandleDevelopmentServer(snapshot, *address);
  if (state == GameServerState::kPortAllocation) return AssignPorts{};
  if (auto pinned = model::PortsToRestore(server)) return RestorePorts(server, std::move(*pinned));
  if (state == GameServerState::kCreating) return HandleCreating(snapshot);
  if (const std::optional<Termination> termination = TerminationOf(snapshot, product))
    return Irreversible(MoveToState(server, termination->state, termination->why, snapshot.now));
  if (state == GameServerState::kNone) return RecoverState(snapshot);
  // On a node that is gone, a Pod that is being deleted never changes again.
  if (snapshot.pod->deadline) return Wait{snapshot.pod->deadline};
  return SyncWithPod(snapshot, product);
}

}  // namespace scrim::gameserver
