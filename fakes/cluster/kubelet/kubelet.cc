#include "fakes/cluster/kubelet/kubelet.h"

namespace scrim::fakes {
namespace {

/// How long a Pod takes to go that is deleted before it has a worker.
constexpr Duration kExitTime = 2s;

std::string Ipv4Of(int address) {
  return fmt::format("10.244.{}.{}", address / 256 % 256, address % 256);
}

/// An `address` of 0 leaves the Pod's IPs unchanged.
kube::Request StatusPatchRequest(const RunnablePod& pod, Json status, int address) {
  for (const Json& condition : pod.status["conditions"].elements()) {
    if (condition["type"] == "DisruptionTarget") status["conditions"].push_back(condition);
  }
  if (address != 0) {
    status["podIPs"][0]["ip"] = Ipv4Of(address);
    status["podIP"] = Ipv4Of(address);
    status["podIPs"][1]["ip"] = fmt::format("fd00:244::{:x}", address % 65536);
  }
  return {kube::Verb::kMergePatch,
          kube::kPods,
          pod.meta.key,
          "status",
          {{"metadata", {{"uid", pod.meta.uid}}}, {"status", std::move(status)}}};
}

kube::Request ForceDeleteRequest(const model::Pod& pod) {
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
      setup_(env.runtime, api, containers),
      events_(env, api, "kubelet"),
      queue_(env, "pod", std::bind_front(&Kubelet::Sync, this)) {
  changes_ = pods.OnChange(std::bind_front(&Kubelet::OnPod, this));
}

void Kubelet::Stop(const std::string& node) {
  stopped_.insert(node);
  for (auto& [key, record] : records_) {
    if (record.worker != nullptr && pods_.Find(key)->node == node)
      record.outage = record.worker->StopAll(PodWorker::StopSignal::kKill);
  }
}

void Kubelet::Resume(const std::string& node) {
  stopped_.erase(node);
  for (auto& [key, record] : records_) {
    if (pods_.Find(key)->node != node) continue;
    record.outage = {};
    queue_.Add(key);
  }
}

PodWorker* Kubelet::WorkerOf(const kube::Key& pod) {
  const auto found = records_.find(pod);
  return found == records_.end() ? nullptr : found->second.worker.get();
}

PodWorker* Kubelet::GameWorkerOf(const kube::Key& pod) {
  PodWorker* worker = WorkerOf(pod);
  return worker != nullptr && worker->runs_game() ? worker : nullptr;
}

void Kubelet::OnPod(const RunnablePod* before, const RunnablePod* after) {
  if (after == nullptr) {
    DropWorker(records_[before->meta.key]);
    records_.erase(before->meta.key);
    return;
  }
  PodRecord& record = records_[after->meta.key];
  if (record.uid != after->meta.uid) {
    DropWorker(record);
    // Addresses follow the order in which Pods were made, not started, so that no seed changes
    // them.
    restored_ips_.insert(after->ips.begin(), after->ips.end());
    record = {after->meta.uid, after->ips.empty() ? NextAddress() : 0};
  }
  if (record.worker != nullptr) return queue_.Add(after->meta.key);
  if (after->node.empty() || (record.timer && record.exiting == after->meta.deleting)) return;
  record.exiting = after->meta.deleting;
  record.delay_over = false;
  const Duration delay = record.exiting ? kExitTime : env_.runtime.Between(50ms, 200ms);
  record.timer = env_.runtime.After(delay, [this, &record, key = after->meta.key] {
    record.delay_over = true;
    queue_.Add(key);
  });
}

Future<Result<void>> Kubelet::Sync(const kube::Key& key) {
  const RunnablePod* pod = pods_.Find(key);
  std::optional<kube::Request> request;
  if (pod != nullptr && records_.at(key).delay_over && !stopped_.contains(pod->node))
    request = SyncPod(*pod, records_.at(key));
  if (!request) return {};
  return kube::Call(api_, std::move(*request))
      .Then<Result<void>>([this, key](const kube::Reply& reply) -> Result<void> {
        if (reply || !reply.error().IsTransient()) return {};
        if (const auto record = records_.find(key); record != records_.end()) {
          record->second.may_have_changed = true;
          record->second.reported_status = nullptr;
        }
        return Fail("{}", reply.error().message);
      });
}

std::optional<kube::Request> Kubelet::SyncPod(const RunnablePod& pod, PodRecord& record) {
  if (pod.Finished()) DropWorker(record);  // Also when a scenario says that it has failed.
  if (record.worker == nullptr) {
    if (pod.meta.deleting) return ForceDeleteRequest(pod);
    if (pod.Finished()) return std::nullopt;
    StartWorker(pod, record);
  }
  PodWorker& worker = *record.worker;
  if (pod.meta.deleting) worker.Stop(pod.grace);
  if (pod.meta.deleting && worker.finished()) return ForceDeleteRequest(pod);
  if (!record.may_have_changed) return std::nullopt;
  record.may_have_changed = false;
  for (const kube::Event& event : worker.Warnings()) {
    if (record.posted_events.insert(event).second) events_.Post(kube::kPods, pod.meta, event);
  }
  Json status = worker.Status();
  if (status == record.reported_status &&
      (!worker.has_sandbox() || !pod.ips.empty() || record.address == 0))
    return std::nullopt;
  record.reported_status = status;
  return StatusPatchRequest(pod, std::move(status), worker.has_sandbox() ? record.address : 0);
}

void Kubelet::StartWorker(const RunnablePod& pod, PodRecord& record) {
  const bool resumed =
      pod.phase != model::PodPhase::kPending || (pod.game_container.empty() && !pod.ips.empty());
  record.worker =
      std::make_unique<PodWorker>(PodWorker::Dependencies{env_.runtime, containers_, setup_}, pod,
                                  resumed, [this, &record, key = pod.meta.key] {
                                    record.may_have_changed = true;
                                    queue_.Add(key);
                                  });
  record.may_have_changed = !resumed;
  record.reported_status = resumed ? record.worker->Status() : Json();
}

// Killing its containers first tells those who watch the game.
void Kubelet::DropWorker(PodRecord& record) {
  if (record.worker == nullptr) return;
  const Handle hold = record.worker->StopAll(PodWorker::StopSignal::kKill);
  record.worker.reset();
}

int Kubelet::NextAddress() {
  do {
    ++last_address_;
  } while (last_address_ % 256 == 0 || restored_ips_.contains(Ipv4Of(last_address_)));
  return last_address_;
}

}  // namespace scrim::fakes
