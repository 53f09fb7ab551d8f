#include "gameserver/decide.h"

#include "gameserver/endpoint.h"
#include "gameserver/fate.h"
#include "model/pinned_ports.h"

namespace scrim::gameserver {
namespace {

using model::State;

Update Gravely(Update update) {
  update.grave = true;
  return update;
}

Action FinishDeletion(const Situation& situation) {
  model::GameServer after = situation.server;
  const auto ours = std::erase_if(after.finalizers, [](const std::string& name) {
    return name == model::kFinalizer || name == model::kOldFinalizer;
  });
  if (ours == 0) return Wait{};
  if (situation.pod == nullptr) return Update{.after = std::move(after), .grave = true};
  return situation.pod->meta.deleting ? Action(Wait{}) : DeletePod{};
}

Action RunDevelopment(const Situation& situation, const std::string& address) {
  if (situation.server.status.state >= State::kReady) return Wait{};
  model::GameServer after = situation.server;
  after.status.node = after.status.address = address;
  after.status.addresses = {{"InternalIP", address}};
  PublishPorts(after);
  return MoveTo(std::move(after), State::kReady, "A development server needs no Pod",
                situation.now);
}

Update RestorePorts(model::GameServer server, std::vector<model::GamePort> ports) {
  server.spec.ports = std::move(ports);
  return {std::move(server),
          kube::Notice{
              "PortsRestored",
              "Its ports were edited, and are put back; for other ports, make a new GameServer"}};
}

Action Create(const Situation& situation) {
  model::GameServer after = situation.server;
  // It was edited before its ports were pinned.
  const auto is_unpicked = [](const model::GamePort& port) {
    return port.IsPicked() && port.host_port == 0;
  };
  if (situation.pod == nullptr && std::ranges::any_of(after.spec.ports, is_unpicked))
    return AssignPorts{};

  after.spec.ports = model::SplitByProtocol(after.spec.ports);
  model::PinPorts(after);
  if (situation.pod != nullptr)
    return MoveTo(std::move(after), State::kStarting, "The Pod is made", situation.now);
  if (after.annotations != situation.server.annotations) return Update{std::move(after)};
  return CreatePod{};
}

// The status was dropped where the webhook did not see it. Unless the annotations show that the
// server was never allocated, it may hold a match. If they do, nothing tells whether its game was
// ready.
Action RecoverState(const Situation& situation) {
  model::GameServer after = situation.server;
  if (after.annotations.contains(model::kVersionAnnotation) &&
      !after.annotations.contains(model::kLastAllocatedAnnotation))
    return MoveTo(std::move(after), State::kUnhealthy, "An edit has dropped its status",
                  situation.now);
  after.status.counters.insert(after.spec.counters.begin(), after.spec.counters.end());
  after.status.lists.insert(after.spec.lists.begin(), after.spec.lists.end());
  return MoveTo(std::move(after), State::kAllocated,
                "An edit has dropped its status, and it may hold a match", situation.now);
}

/// Beside a plain sidecar the kubelet restarts a crashed game, which only a new container id shows.
bool NeedsContainerId(const Situation& situation) {
  return !situation.pod->native_sidecar && situation.server.status.state >= State::kRequestReady &&
         !situation.server.annotations.contains(model::kReadyContainerAnnotation);
}

Action Follow(const Situation& situation, const CloudProduct& product) {
  const model::GameServer& server = situation.server;
  const model::GamePod& pod = *situation.pod;
  const State state = server.status.state;
  if (situation.node == nullptr) return Wait{};
  model::GameServer after = server;
  if (const Result<void> published = Publish(pod, *situation.node, product, after); !published)
    return MoveTo(server, State::kError, published.error().message, situation.now);
  if (after.spec.ports != server.spec.ports) model::PinPorts(after);
  if (after.status.address.empty()) return Wait{};
  if (state == State::kStarting)
    return MoveTo(std::move(after), State::kScheduled, "The address and ports are known",
                  situation.now);

  const bool marks = NeedsContainerId(situation);
  if (marks) {
    if (!pod.game.running) return Wait{};
    if (ValueOf(pod.annotations, model::kReadyContainerAnnotation) != pod.game.container_id)
      return MarkPod{pod.game.container_id};
    after.annotations[model::kReadyContainerAnnotation] = pod.game.container_id;
  }
  if (state == State::kRequestReady && !LacksAddress(after, situation.node))
    return MoveTo(std::move(after), State::kReady, "The game is ready", situation.now);
  if (marks || after.status != server.status || after.labels != server.labels)
    return Update{std::move(after)};
  if (state >= State::kReady && situation.address_lost_at)
    return Wait{*situation.address_lost_at + kAddressPatience};
  return Wait{};
}

}  // namespace

Update MoveTo(model::GameServer server, State state, std::string why, Time now) {
  using Type = kube::Notice::Type;
  server.status.state = state;
  if (state == State::kReady) server.ForgetGrants();  // Agones's sidecar would not have.
  if (IsFinal(state)) server.End(state, why, now);
  const Type type =
      state == State::kUnhealthy || state == State::kError ? Type::kWarning : Type::kNormal;
  return {std::move(server), kube::Notice{NameOf(state), std::move(why), type}};
}

bool LacksAddress(const model::GameServer& server, const model::Node* node) {
  return node != nullptr && !server.status.address.empty() &&
         std::ranges::count(node->addresses, server.status.address, &model::Address::address) == 0;
}

Action NextAction(const Situation& situation, const CloudProduct& product) {
  const model::GameServer& server = situation.server;
  const State state = server.status.state;
  if (server.meta.deleting) return FinishDeletion(situation);
  if (state == State::kShutdown) return DeleteServer{};
  if (IsFinal(state)) return Wait{};
  if (state == State::kNone && situation.pod == nullptr) {
    return Gravely(
        MoveTo(server, State::kError,
               "It was made without the mutating webhook; install that, and make it again",
               situation.now));
  }
  if (const auto address = server.DevAddress()) return RunDevelopment(situation, *address);
  if (state == State::kPortAllocation) return AssignPorts{};
  if (auto pinned = model::PortsToRestore(server)) return RestorePorts(server, std::move(*pinned));
  if (state == State::kCreating) return Create(situation);
  if (const std::optional<Fate> fate = FateOf(situation, product))
    return Gravely(MoveTo(server, fate->state, fate->why, situation.now));
  if (state == State::kNone) return RecoverState(situation);
  // On a node that is gone, a Pod that is being deleted never changes again.
  if (situation.pod->deadline) return Wait{situation.pod->deadline};
  return Follow(situation, product);
}

}  // namespace scrim::gameserver
