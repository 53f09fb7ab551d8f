#include "gameserver/fate.h"

namespace scrim::gameserver {
namespace {

using model::State;

Fate Unhealthy(std::string why) { return {State::kUnhealthy, std::move(why)}; }

// A match may use the grace period. Any other server must not be handed out meanwhile.
std::optional<Fate> FateOfDeletion(const Situation& situation) {
  const model::GamePod& pod = *situation.pod;
  const State state = situation.server.status.state;
  const bool in_use = state == State::kAllocated || state == State::kReserved;
  if (in_use && situation.now < pod.deadline && !model::IsFinished(pod.phase)) return std::nullopt;
  return Unhealthy("The Pod is being deleted");
}

std::optional<Fate> FateOfGame(const Situation& situation) {
  const model::GamePod& pod = *situation.pod;
  const std::optional<int> exit_code = pod.game.exit_code;
  const std::string ready_id =
      ValueOf(situation.server.annotations, model::kReadyContainerAnnotation);
  if (!pod.native_sidecar && !ready_id.empty() && !pod.game.container_id.empty() &&
      (!pod.game.running || pod.game.container_id != ready_id))
    return Unhealthy("The game has exited since it became Ready");
  // With no other container, the Pod's phase says it once the sidecar has made its last writes.
  if (!exit_code || !pod.has_other_containers || model::Restarts(pod.restart_policy, *exit_code))
    return std::nullopt;
  return Fate{exit_code == 0 ? State::kShutdown : State::kUnhealthy,
              fmt::format("The game has exited with {}, and will not restart", *exit_code)};
}

std::optional<Fate> FateOfAddress(const Situation& situation) {
  const model::GameServerStatus& status = situation.server.status;
  if (status.state < State::kReady || status.node.empty() || situation.pod->node.empty())
    return std::nullopt;
  if (status.node != situation.pod->node)
    return Unhealthy("The Pod has moved to " + situation.pod->node);
  if (!LacksAddress(situation.server, situation.node)) return std::nullopt;
  // A kubelet may leave addresses out for a moment. A new one of the same type points to a new
  // machine, which is reason enough to hand the server out no more, but not to end a match.
  const auto old = std::ranges::find(status.addresses, status.address, &model::Address::address);
  const bool replaced =
      status.state == State::kReady &&
      std::ranges::any_of(situation.node->addresses, [&](const model::Address& now) {
        return old != status.addresses.end() && now.type == old->type &&
               std::ranges::count(status.addresses, now) == 0;
      });
  if (!replaced &&
      situation.now < situation.address_lost_at.value_or(situation.now) + kAddressPatience)
    return std::nullopt;
  return Unhealthy("The node no longer has the address " + status.address);
}

}  // namespace

std::optional<Fate> FateOf(const Situation& situation, const CloudProduct& product) {
  const model::GamePod* pod = situation.pod;
  if (pod == nullptr) return Unhealthy("The Pod is gone");
  if (pod->evicted) return Unhealthy("The Pod was evicted");
  if (pod->meta.deleting) return FateOfDeletion(situation);
  if (pod->phase == model::PodPhase::kFailed) return Unhealthy("The Pod has failed");
  if (pod->phase == model::PodPhase::kSucceeded)
    return Fate{State::kShutdown, "The game has exited with 0"};
  if (pod->lacks_ports && !pod->native_sidecar && !product.WaitsOnFreePorts())
    return Unhealthy("No node has the Pod's host ports free");
  if (auto fate = FateOfGame(situation)) return fate;
  return FateOfAddress(situation);
}

}  // namespace scrim::gameserver
