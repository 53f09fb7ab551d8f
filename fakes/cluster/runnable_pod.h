#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/pod.h"

namespace scrim::fakes {

struct LivenessProbe {
  std::string path;  // Empty if it is no HTTP probe.
  int port = 0;
  Duration initial_delay{};
  Duration period{};
  int failure_threshold = 0;
};

struct ContainerStatus {
  std::string id;
  int restarts = 0;
  std::optional<int> exit_code;
  std::optional<int> last_exit_code;
};

struct Container {
  std::string name;
  std::string image;
  Strings arguments;
  StringMap environment;  // With references to the Pod's own fields filled in.
  std::optional<LivenessProbe> probe;
  int host_port = 0;  // Its first; without one, a container port.
  bool sidecar =
      false;  // An init container that keeps running. Other init containers are left out.
  ContainerStatus status;
};

/// A Pod as a scheduler and a kubelet see it.
struct RunnablePod : model::Pod {
  std::string game_container;  // Empty unless it is a GameServer's.
  std::vector<Container> containers;
  Duration grace{};
  bool packs = false;  // Whether it prefers nodes that run games.
};

RunnablePod ReadRunnablePod(const Field& object);

}  // namespace scrim::fakes
