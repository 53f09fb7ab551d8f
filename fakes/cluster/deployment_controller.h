#pragma once

#include <map>
#include <string>
#include <vector>

#include "fakes/cluster/actor.h"
#include "model/deployment.h"
#include "model/pod.h"

namespace scrim::fakes {

/// Gives each Deployment its Pods, with no ReplicaSet in between. A new template brings all new
/// Pods at once, and an old one goes for each that is ready.
class DeploymentController : Pinned {
 public:
  static constexpr int kMaxReplicas = 10'000;

  DeploymentController(Env env, ApiServer& server);

 private:
  struct History {
    std::string first_template;  // Pods that were restored from a cluster count as made from it.
    int pods_made = 0;
  };

  struct Pods {
    std::vector<model::Pod> current;
    std::vector<model::Pod> outdated;
    bool outdated_leaving = false;
  };

  void Sync(const kube::Key& key);
  Pods PodsOf(const model::Deployment& deployment, const std::string& hash,
              const History& history) const;
  void Create(const model::Deployment& deployment, const std::string& hash, History& history);
  void Shrink(std::vector<model::Pod>& pods, std::ptrdiff_t size);

  Env env_;
  Actor actor_;
  std::map<kube::Key, History> histories_;
  kube::WorkQueue queue_;
  PodBatches batches_;
  Handle changes_;
};

}  // namespace scrim::fakes
