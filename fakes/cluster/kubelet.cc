#include "fakes/cluster/kubelet.h"

#include "fakes/cluster/actor.h"

namespace scrim::fakes {
namespace {

std::string Ipv4Of(int address) {
  return fmt::format("10.244.{}.{}", address / 256 % 256, address % 256);
}

/// An `address` of 0 leaves the Pod's as they are.
kube::Request ReportStatus(const model::Pod& pod, Json status, int address) {
  if (address != 0) {
    status["podIP"] = status["podIPs"][0]["ip"] = Ipv4Of(address);
    status["podIPs"][1]["ip"] = fmt::format("fd00:244::{:x}", address % 65536);
  }
  return {kube::Verb::kMergePatch,
          kube::kPods,
          pod.meta.key,
          "status",
          {{"metadata", {{"uid", pod.meta.uid}}}, {"status", std::move(status)}}};
}

kube::Request Finish(const model::Pod& pod) {
  return {.verb = kube::Verb::kDelete,
          .resource = kube::kPods,
          .key = pod.meta.key,
          .body = {{"gracePeriodSeconds", 0}, {"preconditions", {{"uid", pod.meta.uid}}}}};
}

}  // namespace

Kubelet::Kubelet(Env env, kube::Api& api, kube::Informer<RunnablePod>& pods,
                 ContainerRuntime& containers)
    : env_(env),
      api_(api),
      pods_(pods),
      containers_(containers),
      queue_(env, "pod", std::bind_front(&Kubelet::Sync, this)) {
  changes_ = pods.OnChange(std::bind_front(&Kubelet::OnPod, this));
}

void Kubelet::Stop(const std::string& node) {
  stopped_.insert(node);
  for (auto& [key, entry] : entries_) {
    if (entry.worker != nullptr && pods_.Find(key)->node == node)
      entry.outage = entry.worker->CrashAll();
  }
}

void Kubelet::Resume(const std::string& node) {
  stopped_.erase(node);
  for (auto& [key, entry] : entries_) {
    if (pods_.Find(key)->node != node) continue;
    entry.outage = {};
    queue_.Add(key);
  }
}

PodWorker* Kubelet::WorkerOf(const kube::Key& pod) {
  const auto found = entries_.find(pod);
  return found == entries_.end() ? nullptr : found->second.worker.get();
}

void Kubelet::OnPod(const RunnablePod* before, const RunnablePod* after) {
  if (after == nullptr) {
    entries_.erase(before->meta.key);
    return;
  }
  Entry& entry = entries_[after->meta.key];
  if (entry.uid != after->meta.uid) {
    // Addresses follow the order in which Pods were made, not started, so that no seed changes
    // them.
    restored_ips_.insert(after->ips.begin(), after->ips.end());
    entry = {after->meta.uid, after->ips.empty() ? NextAddress() : 0};
  }
  if (entry.worker != nullptr) return queue_.Add(after->meta.key);
  if (after->node.empty() || (entry.timer && entry.exiting == after->meta.deleting)) return;
  entry.exiting = after->meta.deleting;
  entry.due = false;
  const Duration delay = entry.exiting ? kExitTime : env_.runtime.Between(50ms, 200ms);
  entry.timer = env_.runtime.After(delay, [this, &entry, key = after->meta.key] {
    entry.due = true;
    queue_.Add(key);
  });
}

Handle Kubelet::Sync(const kube::Key& key, kube::WorkQueue::Done done) {
  const RunnablePod* pod = pods_.Find(key);
  std::optional<kube::Request> request;
  if (pod != nullptr && entries_.at(key).due && !stopped_.contains(pod->node))
    request = pod->game_container.empty() ? SyncPlain(*pod, entries_.at(key))
                                          : SyncGame(*pod, entries_.at(key));
  if (!request) {
    done({});
    return {};
  }
  return api_.Send(std::move(*request),
                   [this, key, done = std::move(done)](const kube::Reply& reply) {
                     if (reply || !reply.error().IsTransient()) return done({});
                     if (const auto entry = entries_.find(key); entry != entries_.end())
                       entry->second.unreported = true;
                     done(Fail("{}", reply.error().message));
                   });
}

std::optional<kube::Request> Kubelet::SyncPlain(const RunnablePod& pod, const Entry& entry) const {
  if (pod.meta.deleting) return Finish(pod);
  if (pod.phase != model::PodPhase::kPending || !pod.ips.empty()) return std::nullopt;
  Json status = ReadyPatch(true)["status"];
  status["phase"] = "Running";
  return ReportStatus(pod, std::move(status), entry.address);
}

std::optional<kube::Request> Kubelet::SyncGame(const RunnablePod& pod, Entry& entry) {
  if (pod.Finished()) entry.worker.reset();  // Also when a scenario says that it has failed.
  if (entry.worker == nullptr) {
    if (pod.meta.deleting) return Finish(pod);
    if (pod.Finished()) return std::nullopt;
    entry.unreported = pod.phase == model::PodPhase::kPending;
    entry.worker = std::make_unique<PodWorker>(env_.runtime, pod, containers_.MakeSandbox(pod),
                                               [this, &entry, key = pod.meta.key] {
                                                 entry.unreported = true;
                                                 queue_.Add(key);
                                               });
  }
  if (pod.meta.deleting) entry.worker->Stop(pod.grace);
  if (pod.meta.deleting && entry.worker->finished()) return Finish(pod);
  if (!std::exchange(entry.unreported, false)) return std::nullopt;
  return ReportStatus(pod, entry.worker->Status(), entry.address);
}

int Kubelet::NextAddress() {
  do {
    ++last_address_;
  } while (last_address_ % 256 == 0 || restored_ips_.contains(Ipv4Of(last_address_)));
  return last_address_;
}

}  // namespace scrim::fakes
