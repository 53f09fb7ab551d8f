#pragma once

#include <optional>
#include <string>

#include "model/pod.h"

namespace scrim::model {

/// What the controller needs to know of a GameServer's Pod.
struct GamePod {
  struct GameContainerStatus {
    std::string container_id;
    bool running = false;
    std::optional<int> exit_code;
  };

  kube::Meta meta;
  std::string owner_uid;  // Of the GameServer that controls it, if one does.
  StringMap annotations;
  std::string node;
  Strings ips;
  PodPhase phase = PodPhase::kPending;
  std::optional<Time> deadline;  // When its deletion stops being graceful.
  bool evicted = false;
  bool no_free_host_ports = false;  // The scheduler found no node with its host ports free.

  /// Whether the sidecar is an init container, which ends with the game, or a plain one.
  bool native_sidecar = false;
  bool has_other_containers = false;
  RestartPolicy restart_policy = RestartPolicy::kAlways;
  GameContainerStatus game;
};

GamePod ReadGamePod(const Field& object);

}  // namespace scrim::model
