#pragma once

#include "kube/meta.h"
#include "kube/selector.h"

namespace scrim::fakes {

/// What Deployments, StatefulSets, DaemonSets and Jobs have in common.
struct Workload {
  kube::Meta meta;
  int generation = 0;
  int replicas = 1;
  kube::Selector selector;
  Duration min_ready{};
  Json pod_template;
  std::string template_hash;
};

Workload ReadWorkload(const Field& object);

inline bool IsSimulatedWorkload(const kube::Resource& resource) {
  return resource.Is(kube::kDeployments) || resource.Is(kube::kStatefulSets) ||
         resource.Is(kube::kDaemonSets) || resource.Is(kube::kJobs);
}

}  // namespace scrim::fakes
