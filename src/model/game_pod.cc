#include "model/game_pod.h"

#include "model/agones_keys.h"

namespace scrim::model {
namespace {

GamePod::GameContainerStatus ReadGameStatus(const Field& statuses, const std::string& container) {
  for (const Field& status : statuses.Items()) {
    if (status["name"].String() != container) continue;
    GamePod::GameContainerStatus game{status["containerID"].String(),
                                      status["state"]["running"].present()};
    if (const Field ended = status["state"]["terminated"]; ended.present())
      game.exit_code = ended["exitCode"].Int(0, std::numeric_limits<int>::min());
    return game;
  }
  return {};
}

}  // namespace

GamePod ReadGamePod(const Field& object) {
  const Field metadata = object["metadata"];
  const Field spec = object["spec"];
  const Field status = object["status"];
  const std::shared_ptr<const Pod> plain = object.Shared(ReadPod);
  GamePod pod{.meta = plain->meta,
              .annotations = metadata["annotations"].Map(),
              .node = plain->node,
              .ips = plain->ips,
              .phase = plain->phase,
              .deadline = metadata["deletionTimestamp"].AsTime(),
              .evicted = status["reason"].String() == "Evicted",
              .has_other_containers = spec["containers"].Items().size() > 1,
              .restart_policy = plain->restart_policy};
  for (const Field& owner : metadata["ownerReferences"].Items()) {
    if (owner["controller"].Bool() && owner["kind"].String() == "GameServer")
      pod.owner_uid = owner["uid"].String();
  }
  for (const Field& container : spec["initContainers"].Items())
    pod.native_sidecar |= container["name"].String() == kSidecarContainer;
  pod.no_free_host_ports =
      pod.node.empty() && plain->unschedulable_message.find("free ports") != std::string::npos;
  pod.game =
      ReadGameStatus(status["containerStatuses"], ValueOf(pod.annotations, kContainerAnnotation));
  return pod;
}

}  // namespace scrim::model
