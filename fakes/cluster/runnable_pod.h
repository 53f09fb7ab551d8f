#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fakes/cluster/scheduler/pod_constraints.h"
#include "fakes/kube/pod_references.h"
#include "kube/api.h"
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

enum class ContainerRole {
  kMain,
  kInit,
  kSidecar,  // An init container that keeps running.
};

struct Container {
  std::string name;
  std::string image;
  Strings arguments;
  StringMap environment;  // With references to the Pod's own fields filled in.
  std::vector<ConfigReference> references;
  std::optional<LivenessProbe> probe;
  int host_port = 0;  // The first host port, or else a container port.
  ContainerRole role = ContainerRole::kMain;
  bool never_pulls = false;
  Duration pre_stop{};
  ContainerStatus status;
};

/// A Pod as a scheduler and a kubelet see it.
struct RunnablePod : model::Pod {
  Json spec;
  Json status;
  std::shared_ptr<const PodConstraints> constraints;
  std::string game_container;  // Empty unless it is a GameServer's.
  std::string replica_group;  // The same for the Pods of one ReplicaSet or StatefulSet; else empty.
  bool belongs_to_job = false;
  Duration grace{};

  /// In the order in which they start.
  std::vector<Container> Containers() const;
};

RunnablePod ReadRunnablePod(const Field& object);

/// How long a hook sleeps. Nothing if it does something else.
std::optional<Duration> SleepOfHook(const Json& hook);

/// Sets the DisruptionTarget condition, by which a Pod shows why it is about to be deleted.
kube::Request DisruptionRequest(const kube::Meta& pod, const char* reason,
                                const std::string& message);

/// The message of that condition in a Pod's status, or empty.
std::string DisruptionOf(const Json& status);

}  // namespace scrim::fakes
