#include "fakes/cluster/deployment_controller.h"

#include <algorithm>

#include "base/hash.h"

namespace scrim::fakes {
namespace {

constexpr const char* kHashLabel = "pod-template-hash";

/// The name of the Pod's Deployment, or empty. In a cluster a ReplicaSet stands in between, whose
/// name is the Deployment's and the hash.
std::string DeploymentOf(const Json& pod) {
  for (const kube::Owner& owner : kube::OwnersOf(pod)) {
    if (owner.kind == "Deployment") return owner.name;
    const std::string suffix = "-" + StringAt(pod, {"metadata", "labels", kHashLabel});
    if (owner.kind == "ReplicaSet" && owner.name.ends_with(suffix))
      return owner.name.substr(0, owner.name.size() - suffix.size());
  }
  return "";
}

std::ptrdiff_t CountReady(const std::vector<model::Pod>& pods) {
  return std::ranges::count(pods, true, &model::Pod::ready);
}

}  // namespace

DeploymentController::DeploymentController(Env env, ApiServer& server)
    : env_(env),
      actor_(env, server, "deployment-controller"),
      queue_(env, "deployment", Actor::AtOnce([this](const kube::Key& key) { Sync(key); })),
      batches_(env.runtime, server.store(), queue_) {
  changes_ = server.store().OnChange([this](const Change& change) {
    if (change.Is(kube::kDeployments)) queue_.Add(change.key);
    if (change.Is(kube::kPods)) batches_.Add({change.key.ns, DeploymentOf(change.object())});
  });
}

void DeploymentController::Sync(const kube::Key& key) {
  const auto deployment = actor_.Find(kube::kDeployments, key, model::ReadDeployment);
  if (!deployment || deployment->meta.deleting) return;
  const int replicas = std::min(deployment->replicas, kMaxReplicas);
  if (replicas < deployment->replicas)
    env_.log.Warn("deployment {} gets only {} Pods in a simulation", key.ToString(), replicas);
  const std::string hash = Hex(Hash(Dump(deployment->pod_template))).substr(0, 8);
  History& history = histories_.try_emplace(key, History{hash}).first->second;

  Pods pods = PodsOf(*deployment, hash, history);
  const bool must_wait = deployment->recreate && (!pods.outdated.empty() || pods.outdated_leaving);
  for (auto count = std::ssize(pods.current); count < replicas && !must_wait; ++count)
    Create(*deployment, hash, history);
  Shrink(pods.current, replicas);
  Shrink(pods.outdated, deployment->recreate ? 0 : replicas - CountReady(pods.current));

  // As in a cluster, a count of zero is left out.
  const auto count = [](std::ptrdiff_t number) { return number == 0 ? Json() : Json(number); };
  const Json ready = count(CountReady(pods.current) + CountReady(pods.outdated));
  const Json status = {{"observedGeneration", deployment->generation},
                       {"replicas", count(std::ssize(pods.current) + std::ssize(pods.outdated))},
                       {"updatedReplicas", count(std::ssize(pods.current))},
                       {"readyReplicas", ready},
                       {"availableReplicas", ready}};
  actor_.Patch(kube::kDeployments, key, {{"status", status}}, "status");
}

DeploymentController::Pods DeploymentController::PodsOf(const model::Deployment& deployment,
                                                        const std::string& hash,
                                                        const History& history) const {
  Pods pods;
  for (const kube::ObjectPtr& object : actor_.store().In(kube::kPods, deployment.meta.key.ns)) {
    if (DeploymentOf(*object) != deployment.meta.key.name) continue;
    model::Pod pod = Actor::Read(*object, model::ReadPod);
    if (pod.Finished() || !deployment.selector.Matches(pod.labels)) continue;
    const bool restored = kube::OwnersOf(*object)[0].kind == "ReplicaSet";
    const bool current =
        (restored ? history.first_template : ValueOf(pod.labels, kHashLabel)) == hash;
    if (!pod.meta.deleting) {
      (current ? pods.current : pods.outdated).push_back(std::move(pod));
    } else if (!current) {
      pods.outdated_leaving = true;
    }
  }
  return pods;
}

void DeploymentController::Create(const model::Deployment& deployment, const std::string& hash,
                                  History& history) {
  const kube::Key& key = deployment.meta.key;
  Json pod = deployment.pod_template;
  pod.merge_patch(
      kube::NewObject(kube::kPods, {key.ns, fmt::format("{}-{}", key.name, ++history.pods_made)}));
  pod["metadata"]["labels"][kHashLabel] = hash;
  pod["metadata"]["ownerReferences"] =
      Json::array({kube::OwnerReference(kube::kDeployments, deployment.meta)});
  if (actor_.store().Find(kube::kPods, kube::KeyOf(pod)) != nullptr)
    return Create(deployment, hash, history);
  actor_.Put(kube::kPods, std::move(pod));
}

// Those that are not ready go first, then the newest.
void DeploymentController::Shrink(std::vector<model::Pod>& pods, std::ptrdiff_t size) {
  if (std::ssize(pods) <= size) return;
  std::ranges::stable_sort(pods, {}, [](const model::Pod& pod) {
    return std::pair(!pod.ready, pod.meta.key.name.size());
  });
  for (; std::ssize(pods) > size; pods.pop_back()) actor_.Delete(kube::kPods, pods.back().meta.key);
}

}  // namespace scrim::fakes
