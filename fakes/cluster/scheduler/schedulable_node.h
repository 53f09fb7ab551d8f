#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fakes/kube/pod_resources.h"
#include "kube/meta.h"

namespace scrim::fakes {

inline constexpr const char* kHostnameLabel = "kubernetes.io/hostname";
inline constexpr const char* kNotReadyTaint = "node.kubernetes.io/not-ready";
inline constexpr const char* kUnreachableTaint = "node.kubernetes.io/unreachable";
inline constexpr const char* kUnschedulableTaint = "node.kubernetes.io/unschedulable";

/// The reason in the Ready condition of a node whose kubelet is silent.
inline constexpr const char* kNodeStatusUnknown = "NodeStatusUnknown";

enum class TaintEffect { kAny, kNoSchedule, kPreferNoSchedule, kNoExecute };

struct Taint {
  std::string key;
  std::string value;
  TaintEffect effect = TaintEffect::kNoSchedule;

  bool operator==(const Taint&) const = default;
};

TaintEffect ReadTaintEffect(const Field& effect);

/// A Node as the scheduler sees it.
struct SchedulableNode {
  kube::Meta meta;
  StringMap labels;
  StringMap fields;  // What `matchFields` can name.
  bool unschedulable = false;
  /// Those for a node that is not ready follow its Ready condition, whatever its spec lists.
  std::vector<Taint> taints;
  ResourceList allocatable;
  std::map<std::string, std::int64_t> image_sizes;
};

SchedulableNode ReadSchedulableNode(const Field& object);

/// Adds the labels that a kubelet sets, where the Node lacks them.
void AddKubeletLabels(Json& node);

}  // namespace scrim::fakes
