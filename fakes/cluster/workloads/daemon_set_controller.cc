#include "fakes/cluster/workloads/daemon_set_controller.h"

#include "fakes/cluster/disruption_budget.h"

namespace scrim::fakes {
namespace {

Json WithDaemonTolerations(Json pod) {
  const auto tolerate = [&pod](const std::string& key, const char* effect) {
    pod["spec"]["tolerations"].push_back(
        {{"key", key}, {"operator", "Exists"}, {"effect", effect}});
  };
  tolerate(kNotReadyTaint, "NoExecute");
  tolerate(kUnreachableTaint, "NoExecute");
  for (const std::string name :
       {"disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"})
    tolerate("node.kubernetes.io/" + name, "NoSchedule");
  return pod;
}

/// Its node, or the one that it waits for.
std::string TargetNodeOf(const RunnablePod& pod) {
  const std::vector<NodeSelectorTerm>& terms = pod.constraints->required_nodes;
  if (!pod.node.empty() || terms.empty() || terms[0].fields.requirements.empty()) return pod.node;
  return terms[0].fields.requirements[0].values[0];
}

}  // namespace

DaemonSetController::DaemonSetController(Env env, ApiServer& server)
    : WorkloadController(env, server, kube::kDaemonSets, "controller-revision-hash"),
      node_changes_(
          server.store().OnChangeOf(kube::kNodes, "", [this](const StoreChange&) { SyncAll(); })) {}

/// Deletes the Pods that belong on no node.
std::vector<DaemonSetController::DaemonNode> DaemonSetController::AssignPods(
    const Workload& workload, const PodConstraints& constraints,
    const std::vector<OwnedPod>& pods) const {
  std::map<std::string, DaemonNode> nodes;
  for (const auto& [key, object] : client().store().All(kube::kNodes)) {
    const SchedulableNode& node = DecodeOrDefault(object, ReadSchedulableNode);
    if (constraints.Selects(node) && constraints.TimeUntilEviction(node) != 0s)
      nodes[key.name] = {key.name, constraints.FindRepellingTaint(node) == nullptr};
  }
  for (const OwnedPod& owned : pods) {
    const auto node = nodes.find(TargetNodeOf(*owned.pod));
    if (owned.pod->meta.deleting) {
      if (node != nodes.end()) node->second.has_terminating = true;
    } else if (node == nodes.end() || owned.pod->Finished()) {
      DeletePod(owned);
    } else {
      (owned.template_hash == workload.template_hash ? node->second.updated
                                                     : node->second.outdated) = &owned;
    }
  }
  std::vector<DaemonNode> list;
  for (auto& [name, node] : nodes) {
    if (node.takes_new_pods || node.updated != nullptr || node.outdated != nullptr)
      list.push_back(std::move(node));
  }
  return list;
}

void DaemonSetController::Sync(const Field& object, const Workload& workload,
                               std::vector<OwnedPod> pods) {
  const Json pod_template = WithDaemonTolerations(workload.pod_template);
  const std::vector<DaemonNode> nodes =
      AssignPods(workload, DecodeOrDefault(pod_template["spec"], ReadPodConstraints), pods);
  for (const DaemonNode& node : nodes) {
    const bool is_empty =
        node.updated == nullptr && node.outdated == nullptr && !node.has_terminating;
    if (is_empty && !CreateOn(workload, pod_template, node.name)) break;
  }
  const Field strategy = object["spec"]["updateStrategy"];
  if (strategy["type"].String() != "OnDelete")
    RollOut(strategy["rollingUpdate"], workload, pod_template, nodes);

  const auto count = [&nodes](auto has) { return std::ranges::count_if(nodes, has); };
  const auto is_ready = [](const OwnedPod* owned) { return owned != nullptr && owned->pod->ready; };
  const auto available = count(&DaemonNode::IsAvailable);
  WriteStatus(workload, {{"observedGeneration", workload.generation},
                         {"desiredNumberScheduled", nodes.size()},
                         {"currentNumberScheduled", count([](const DaemonNode& node) {
                            return node.updated != nullptr || node.outdated != nullptr;
                          })},
                         {"updatedNumberScheduled", count([](const DaemonNode& node) {
                            return node.updated != nullptr && node.outdated == nullptr;
                          })},
                         {"numberReady", count([&](const DaemonNode& node) {
                            return is_ready(node.updated) || is_ready(node.outdated);
                          })},
                         {"numberAvailable", available},
                         {"numberUnavailable", std::ssize(nodes) - available}});
}

void DaemonSetController::RollOut(const Field& rolling_update, const Workload& workload,
                                  const Json& pod_template, const std::vector<DaemonNode>& nodes) {
  const std::int64_t max_surge =
      ReadCountOrPercent(rolling_update["maxSurge"]).RoundedUp(std::ssize(nodes));
  const std::int64_t max_unavailable = std::max<std::int64_t>(
      ReadCountOrPercent(rolling_update["maxUnavailable"]).RoundedUp(std::ssize(nodes)), 1);
  const auto is_changing = [max_surge](const DaemonNode& node) {
    if (max_surge == 0) return !node.IsAvailable();
    return node.outdated != nullptr && node.updated != nullptr && !node.updated->available;
  };
  std::int64_t allowed =
      (max_surge > 0 ? max_surge : max_unavailable) - std::ranges::count_if(nodes, is_changing);
  for (const DaemonNode& node : nodes) {
    if (node.outdated == nullptr) continue;
    if (node.updated != nullptr) {
      if (node.updated->available || max_surge == 0) DeletePod(*node.outdated);
      continue;
    }
    // Replacing a Pod that is unavailable anyway is always allowed.
    if (!node.takes_new_pods || (node.outdated->available && allowed <= 0)) continue;
    allowed -= node.outdated->available ? 1 : 0;
    if (max_surge == 0) {
      DeletePod(*node.outdated);
    } else if (!CreateOn(workload, pod_template, node.name)) {
      return;
    }
  }
}

Result<void> DaemonSetController::CreateOn(const Workload& workload, Json pod,
                                           const std::string& node) {
  Json term;
  term["matchFields"][0] = {
      {"key", "metadata.name"}, {"operator", "In"}, {"values", Json::array({node})}};
  pod["spec"]["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"]
     ["nodeSelectorTerms"] = Json::array({term});
  return CreatePod(workload, std::move(pod), workload.template_hash,
                   NextGeneratedName(workload, workload.meta.key.name));
}

}  // namespace scrim::fakes
