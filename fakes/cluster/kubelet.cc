#include "fakes/cluster/kubelet.h"

#include "fakes/cluster/actor.h"

namespace scrim::fakes {
namespace {

std::string Ipv4Of(int address) {
  return fmt::format("10.244.{}.{}", address / 256 % 256, address % 256);
}

kube::Request Start(const model::Pod& pod, int address) {
  Json patch = ReadyPatch(true);
  patch["metadata"]["uid"] = pod.meta.uid;
  Json& status = patch["status"];
  status["phase"] = "Running";
  status["podIP"] = status["podIPs"][0]["ip"] = Ipv4Of(address);
  status["podIPs"][1]["ip"] = fmt::format("fd00:244::{:x}", address % 65536);
  return {kube::Verb::kMergePatch, kube::kPods, pod.meta.key, "status", std::move(patch)};
}

kube::Request Finish(const model::Pod& pod) {
  return {.verb = kube::Verb::kDelete,
          .resource = kube::kPods,
          .key = pod.meta.key,
          .body = {{"gracePeriodSeconds", 0}, {"preconditions", {{"uid", pod.meta.uid}}}}};
}

}  // namespace

Kubelet::Kubelet(Env env, kube::Api& api, kube::Informer<model::Pod>& pods)
    : env_(env), api_(api), pods_(pods), queue_(env, "pod", std::bind_front(&Kubelet::Sync, this)) {
  changes_ = pods.OnChange(std::bind_front(&Kubelet::OnPod, this));
}

void Kubelet::Resume(const std::string& node) {
  stopped_.extract(node);
  for (const auto& [key, worker] : workers_) queue_.Add(key);
}

void Kubelet::OnPod(const model::Pod* before, const model::Pod* after) {
  if (after == nullptr) {
    workers_.erase(before->meta.key);
    return;
  }
  Worker& worker = workers_[after->meta.key];
  if (worker.uid != after->meta.uid) {
    // Addresses follow the order in which Pods were made, not started, so that no seed changes
    // them.
    restored_ips_.insert(after->ips.begin(), after->ips.end());
    worker = {after->meta.uid, after->ips.empty() ? NextAddress() : 0};
  }
  if (after->node.empty() || (worker.timer && worker.exiting == after->meta.deleting)) return;
  worker.exiting = after->meta.deleting;
  worker.due = false;
  const Duration delay = worker.exiting ? kExitTime : env_.runtime.Between(50ms, 200ms);
  worker.timer = env_.runtime.After(delay, [this, &worker, key = after->meta.key] {
    worker.due = true;
    queue_.Add(key);
  });
}

Handle Kubelet::Sync(const kube::Key& key, kube::WorkQueue::Done done) {
  const model::Pod* pod = pods_.Find(key);
  const bool acts = pod != nullptr && workers_.at(key).due && !stopped_.contains(pod->node);
  if (!acts ||
      (!pod->meta.deleting && (pod->phase != model::PodPhase::kPending || !pod->ips.empty()))) {
    done({});
    return {};
  }
  return api_.Send(pod->meta.deleting ? Finish(*pod) : Start(*pod, workers_.at(key).address),
                   [done = std::move(done)](const kube::Reply& reply) {
                     done(reply || !reply.error().IsTransient()
                              ? Result<void>()
                              : Fail("{}", reply.error().message));
                   });
}

int Kubelet::NextAddress() {
  do {
    ++last_address_;
  } while (last_address_ % 256 == 0 || restored_ips_.contains(Ipv4Of(last_address_)));
  return last_address_;
}

}  // namespace scrim::fakes
