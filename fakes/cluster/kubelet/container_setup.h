#pragma once

#include <map>
#include <optional>
#include <string>

#include "fakes/cluster/kubelet/container_runtime.h"
#include "kube/api.h"

namespace scrim::fakes {

/// Why a container does not run, as in its status.
struct WaitingState {
  std::string reason;
  std::string message;
};

/// What a kubelet gets ready before it starts a container: its image, Secrets and ConfigMaps.
class ContainerSetup : NonCopyable {
 public:
  /// The arguments outlive it.
  ContainerSetup(Runtime& runtime, kube::Api& api, const ContainerRuntime& containers)
      : runtime_(runtime), api_(api), containers_(containers) {}

  /// Yields nothing once the node has the image. A node pulls one image at a time.
  Future<std::optional<WaitingState>> PullImage(const std::string& node,
                                                const Container& container);

  bool IsPulling(const std::string& node) const {
    const auto images = images_by_node_.find(node);
    return images != images_by_node_.end() && runtime_.Now() < images->second.pulling_until;
  }

  /// Describes the first reference, from the one at `first`, that leads nowhere.
  Future<std::optional<std::string>> FindMissing(const std::string& ns,
                                                 std::vector<ConfigReference> references,
                                                 std::size_t first = 0);

 private:
  struct NodeImages {
    Time pulling_until;
    std::map<std::string, Time> pulled_at;
  };

  bool IsValidImageName(const std::string& image);

  Runtime& runtime_;
  kube::Api& api_;
  const ContainerRuntime& containers_;
  std::map<std::string, NodeImages> images_by_node_;
  std::map<std::string, bool> valid_names_;
};

}  // namespace scrim::fakes
