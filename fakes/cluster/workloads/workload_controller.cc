#include "fakes/cluster/workloads/workload_controller.h"

#include "base/hash.h"
#include "kube/event.h"

namespace scrim::fakes {

WorkloadController::WorkloadController(Env env, ApiServer& server, const kube::Resource& resource,
                                       std::string hash_label)
    : env_(env),
      client_(env, server, Lowercase(resource.kind) + "-controller"),
      resource_(resource),
      hash_label_(std::move(hash_label)) {
  ObjectStore& store = server.store();
  workload_changes_ =
      store.OnChangeOf(resource, "", std::bind_front(&WorkloadController::OnWorkloadChange, this));
  pod_changes_ =
      store.OnChangeOf(kube::kPods, "", std::bind_front(&WorkloadController::OnPodChange, this));
}

void WorkloadController::OnWorkloadChange(const StoreChange& change) {
  if (change.after == nullptr) {
    records_[change.key].first_template_hash.clear();
    Forget(change.key);
  } else if (!change.Keeps({"spec"})) {
    ScheduleSync(change.key, now());
  }
}

// In a cluster a ReplicaSet stands between a Deployment and its Pods, and is named for it and the
// hash.
std::string WorkloadController::OwnerNameOf(const Json& pod) const {
  for (const Json& owner : pod["metadata"]["ownerReferences"].elements()) {
    const std::string& name = owner["name"].text();
    if (owner["kind"] == resource_.kind) return name;
    if (owner["kind"] != "ReplicaSet" || !resource_.Is(kube::kDeployments)) continue;
    const std::string suffix = "-" + pod["metadata"]["labels"][hash_label_].text();
    if (name.ends_with(suffix)) return name.substr(0, name.size() - suffix.size());
  }
  return "";
}

void WorkloadController::OnPodChange(const StoreChange& change) {
  const kube::Key before{change.key.ns, OwnerNameOf(change.before)};
  const kube::Key after{change.key.ns, OwnerNameOf(change.after)};
  if (!before.name.empty() && before != after) records_[before].pods.erase(change.key.name);
  if (!after.name.empty()) {
    OwnedPod& owned = records_[after].pods[change.key.name];
    const Json& metadata = change.after["metadata"];
    if (owned.pod == nullptr) {
      owned.sequence = next_sequence_++;
      // The hash of a restored Pod is of no template here.
      const bool restored = change.user != client_.name();
      owned.template_hash = restored ? "" : metadata["labels"][hash_label_].text();
    }
    owned.pod = DecodeShared(change.after, ReadRunnablePod).value_or(owned.pod);
    owned.deletion_cost = static_cast<int>(
        ParseInt(metadata["annotations"]["controller.kubernetes.io/pod-deletion-cost"].text())
            .value_or(0));
    if (!owned.pod->ready) owned.ready_since.reset();
    if (owned.pod->ready && !owned.ready_since) owned.ready_since = now();
  }
  // The wait grows with the Pods that a sync reads, so a rollout of any size takes a bounded
  // number.
  for (const kube::Key& key : {before, after}) {
    if (!key.name.empty()) ScheduleSync(key, now() + 500us * records_[key].pods.size());
  }
}

void WorkloadController::SyncAll() {
  for (const auto& [key, record] : records_) ScheduleSync(key, now() + 500us * record.pods.size());
}

void WorkloadController::SyncAt(const Workload& workload, Time time) {
  ScheduleSync(workload.meta.key, time);
}

void WorkloadController::ScheduleSync(const kube::Key& key, Time time) {
  WorkloadRecord& record = records_[key];
  if (time >= record.next_sync) return;
  record.next_sync = time;
  record.timer = env_.runtime.After(std::max(time, now()) - now(), [this, key] { RunSync(key); });
}

void WorkloadController::RunSync(const kube::Key& key) {
  WorkloadRecord& record = records_.at(key);
  record.next_sync = Time::max();
  const Json object = client_.store().Find(resource_, key);
  const auto workload = TryDecode(object, ReadWorkload);
  if (workload == nullptr || workload->meta.deleting) return;
  if (record.first_template_hash.empty()) record.first_template_hash = workload->template_hash;
  std::vector<OwnedPod> pods;
  pods.reserve(record.pods.size());
  for (auto& [name, owned] : record.pods) {
    if (!workload->selector.Matches(owned.pod->labels)) continue;
    if (owned.template_hash.empty()) owned.template_hash = record.first_template_hash;
    const bool ready = owned.ready_since && owned.IsActive();
    owned.available = ready && *owned.ready_since + workload->min_ready <= now();
    if (ready && !owned.available) ScheduleSync(key, *owned.ready_since + workload->min_ready);
    pods.push_back(owned);
  }
  std::optional<FieldError> ignored;  // Only a restored workload can have a wrong field.
  Sync(Field(object, ignored), *workload, std::move(pods));
}

Result<void> WorkloadController::CreatePod(const Workload& workload, Json pod,
                                           const std::string& template_hash,
                                           const std::string& name) {
  const kube::Key& key = workload.meta.key;
  pod.Merge(kube::NewObject(kube::kPods, {key.ns, name}));
  if (!hash_label_.empty()) pod["metadata"]["labels"][hash_label_] = template_hash;
  pod["metadata"]["ownerReferences"] =
      Json::array({kube::OwnerReference(resource_, workload.meta)});
  const kube::Reply reply = client_.Serve({.verb = kube::Verb::kCreate,
                                           .resource = kube::kPods,
                                           .key = {.ns = key.ns},
                                           .body = std::move(pod)});
  WorkloadRecord& record = records_.at(key);
  if (reply) {
    record.backoff.Reset();
    ++record.last_number;
    return {};
  }
  // A repeated Event is refused, and so is no write.
  client_.Serve(kube::CreateEventRequest(
      resource_, workload.meta, {"FailedCreate", "Error creating: " + reply.error().message},
      client_.name(), now()));
  ScheduleSync(key, now() + record.backoff.Next(env_.runtime));
  return Fail("{}", reply.error().message);
}

std::string WorkloadController::NextNumberedName(const Workload& workload) {
  const kube::Key& key = workload.meta.key;
  for (int& last = records_.at(key).last_number;; ++last) {
    std::string name = fmt::format("{}-{}", key.name, last + 1);
    if (client_.store().Find(kube::kPods, {key.ns, name}) == nullptr) return name;
  }
}

std::string WorkloadController::NextGeneratedName(const Workload& workload,
                                                  const std::string& prefix) {
  const kube::Key& key = workload.meta.key;
  for (int& last = records_.at(key).last_number;; ++last) {
    std::string name =
        fmt::format("{}-{}", prefix, Hex(Hash(workload.meta.uid, last)).substr(0, 5));
    if (client_.store().Find(kube::kPods, {key.ns, name}) == nullptr) return name;
  }
}

void WorkloadController::WriteStatus(const Workload& workload, Json status) const {
  for (auto& [name, value] : status.mutable_map()) {
    if (value == 0) value = nullptr;
  }
  client_.Patch(resource_, workload.meta.key, {{"status", std::move(status)}}, "status");
}

int WorkloadController::LimitedReplicas(const Workload& workload) const {
  if (workload.replicas > kMaxPods)
    env_.log.Warn("{} {} gets only {} Pods in a simulation", Lowercase(resource_.kind),
                  workload.meta.key.ToString(), kMaxPods);
  return std::min(workload.replicas, kMaxPods);
}

void SortForDeletion(std::vector<OwnedPod>& pods) {
  std::map<std::string_view, int> on_node;
  for (const OwnedPod& owned : pods) ++on_node[owned.pod->node];
  std::ranges::sort(pods, {}, [&on_node](const OwnedPod& owned) {
    const RunnablePod& pod = *owned.pod;
    return std::tuple(!pod.node.empty(), pod.phase != model::PodPhase::kPending, pod.ready,
                      owned.deletion_cost, -on_node.at(pod.node), ~owned.sequence);
  });
}

}  // namespace scrim::fakes
