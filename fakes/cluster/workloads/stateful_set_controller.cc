#include "fakes/cluster/workloads/stateful_set_controller.h"

namespace scrim::fakes {

struct StatefulSetController::StatefulSet {
  const Workload& workload;
  std::int64_t first = 0;  // Ordinal.
  std::int64_t end = 0;
  std::int64_t first_updated = 0;
  bool ordered = true;
  bool on_delete = false;
  std::string service;
  Strings claims;
};

void StatefulSetController::Sync(const Field& object, const Workload& workload,
                                 std::vector<OwnedPod> pods) {
  const Field spec = object["spec"];
  const std::int64_t first = spec["ordinals"]["start"].Int();
  StatefulSet set{
      .workload = workload,
      .first = first,
      .end = first + LimitedReplicas(workload),
      .first_updated = first + spec["updateStrategy"]["rollingUpdate"]["partition"].Int(),
      .ordered = spec["podManagementPolicy"].String() != "Parallel",
      .on_delete = spec["updateStrategy"]["type"].String() == "OnDelete",
      .service = spec["serviceName"].String()};
  for (const Field& claim : spec["volumeClaimTemplates"].Items())
    set.claims.push_back(claim["metadata"]["name"].String());

  Workload& current = current_revisions_.try_emplace(workload.meta.key, workload).first->second;
  const auto count_of = [&pods](const Workload& revision) {
    return std::ranges::count_if(pods, [&](const OwnedPod& owned) {
      return owned.IsActive() && owned.template_hash == revision.template_hash;
    });
  };
  const auto ready =
      std::ranges::count_if(pods, [](const OwnedPod& owned) { return owned.pod->ready; });
  if (count_of(workload) == std::ssize(pods) && ready == set.end - set.first) current = workload;

  PodsByOrdinal by_ordinal;
  for (const OwnedPod& owned : pods)
    by_ordinal[ParseInt(Split(owned.pod->meta.key.name, '-').back()).value_or(-1)] = &owned;
  if (FillOrdinals(set, by_ordinal) && DeleteSurplus(set, by_ordinal) && !set.on_delete)
    UpdateNextPod(set, by_ordinal);
  const std::string& name = workload.meta.key.name;
  WriteStatus(workload, {{"observedGeneration", workload.generation},
                         {"replicas", pods.size()},
                         {"readyReplicas", ready},
                         {"availableReplicas", std::ranges::count_if(pods, &OwnedPod::available)},
                         {"currentReplicas", count_of(current)},
                         {"updatedReplicas", count_of(workload)},
                         {"currentRevision", name + "-" + current.template_hash},
                         {"updateRevision", name + "-" + workload.template_hash}});
}

bool StatefulSetController::FillOrdinals(const StatefulSet& set, const PodsByOrdinal& pods) {
  for (std::int64_t ordinal = set.first; ordinal < set.end; ++ordinal) {
    const auto found = pods.find(ordinal);
    const OwnedPod* owned = found != pods.end() ? found->second : nullptr;
    if (owned == nullptr && !CreateOrdinal(set, ordinal)) return false;
    if (owned != nullptr && owned->pod->Finished()) DeletePod(*owned);
    if (set.ordered && (owned == nullptr || !owned->available)) return false;
  }
  return true;
}

bool StatefulSetController::DeleteSurplus(const StatefulSet& set, const PodsByOrdinal& pods) const {
  for (auto entry = pods.rbegin(); entry != pods.rend(); ++entry) {
    const auto& [ordinal, owned] = *entry;
    if (ordinal >= set.first && ordinal < set.end) continue;
    if (!owned->pod->meta.deleting) DeletePod(*owned);
    if (set.ordered) return false;
  }
  return true;
}

void StatefulSetController::UpdateNextPod(const StatefulSet& set, const PodsByOrdinal& pods) const {
  for (std::int64_t ordinal = set.end - 1; ordinal >= set.first_updated; --ordinal) {
    const auto found = pods.find(ordinal);
    if (found == pods.end() || found->second->pod->meta.deleting) return;
    if (found->second->template_hash != set.workload.template_hash)
      return DeletePod(*found->second);
    if (!found->second->available) return;
  }
}

Result<void> StatefulSetController::CreateOrdinal(const StatefulSet& set, std::int64_t ordinal) {
  const kube::Key& key = set.workload.meta.key;
  const Workload& revision =
      ordinal < set.first_updated ? current_revisions_.at(key) : set.workload;
  const std::string name = fmt::format("{}-{}", key.name, ordinal);
  Json pod = revision.pod_template;
  pod["metadata"]["labels"]["statefulset.kubernetes.io/pod-name"] = name;
  pod["metadata"]["labels"]["apps.kubernetes.io/pod-index"] = std::to_string(ordinal);
  pod["spec"]["hostname"] = name;
  if (!set.service.empty()) pod["spec"]["subdomain"] = set.service;
  for (const std::string& claim : set.claims) {
    Json::Elements& volumes = pod["spec"]["volumes"].mutable_list();
    std::erase_if(volumes, [&claim](const Json& volume) { return volume["name"] == claim; });
    volumes.push_back(
        {{"name", claim},
         {"persistentVolumeClaim", {{"claimName", fmt::format("{}-{}", claim, name)}}}});
  }
  return CreatePod(set.workload, std::move(pod), revision.template_hash, name);
}

}  // namespace scrim::fakes
