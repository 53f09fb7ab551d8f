#include "model/game_pod.h"

#include "model/agones_keys.h"

namespace scrim::model {
namespace {

GamePod::Game ReadGameStatus(const Field& statuses, const std::string& container) {
  for (const Field& status : statuses.Items()) {
    if (status["name"].String() != container) continue;
    GamePod::Game game{status["containerID"].String(), status["state"]["running"].present()};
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
  Pod plain = ReadPod(object);
  GamePod pod{.meta = std::move(plain.meta),
              .annotations = metadata["annotations"].Map(),
              .node = std::move(plain.node),
              .ips = std::move(plain.ips),
              .phase = plain.phase,
              .deadline = metadata["deletionTimestamp"].Moment(),
              .evicted = status["reason"].String() == "Evicted",
              .has_other_containers = spec["containers"].Items().size() > 1,
              .restart_policy = plain.restart_policy};
  for (const Field& owner : metadata["ownerReferences"].Items()) {
    if (owner["controller"].Bool() && owner["kind"].String() == "GameServer")
      pod.owner_uid = owner["uid"].String();
  }
  for (const Field& container : spec["initContainers"].Items())
    pod.native_sidecar |= container["name"].String() == kSidecarContainer;
  pod.lacks_ports = pod.node.empty() && plain.unschedulable.find("free ports") != std::string::npos;
  pod.game =
      ReadGameStatus(status["containerStatuses"], ValueOf(pod.annotations, kContainerAnnotation));
  return pod;
}

}  // namespace scrim::model
