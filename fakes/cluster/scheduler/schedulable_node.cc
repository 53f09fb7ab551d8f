#include "fakes/cluster/scheduler/schedulable_node.h"

#include "kube/names.h"

namespace scrim::fakes {

TaintEffect ReadTaintEffect(const Field& effect) {
  return effect.Choice<TaintEffect>({"", "NoSchedule", "PreferNoSchedule", "NoExecute"});
}

SchedulableNode ReadSchedulableNode(const Field& object) {
  const Field status = object["status"];
  SchedulableNode node{.meta = kube::ReadMeta(object),
                       .labels = object["metadata"]["labels"].Map(),
                       .unschedulable = object["spec"]["unschedulable"].Bool(),
                       .allocatable = ReadResourceList(status["allocatable"])};
  node.fields["metadata.name"] = node.meta.key.name;
  if (node.allocatable.empty()) node.allocatable = ReadResourceList(status["capacity"]);
  for (const Field& taint : object["spec"]["taints"].Items()) {
    std::string key = taint["key"].String();
    if (key != kNotReadyTaint && key != kUnreachableTaint && key != kUnschedulableTaint)
      node.taints.push_back(
          {std::move(key), taint["value"].String(), ReadTaintEffect(taint["effect"])});
  }
  for (const Field& condition : status["conditions"].Items()) {
    if (condition["type"].String() != "Ready" || condition["status"].String() == "True") continue;
    const bool silent = condition["status"].String() == "Unknown" ||
                        condition["reason"].String() == kNodeStatusUnknown;
    for (const TaintEffect effect : {TaintEffect::kNoSchedule, TaintEffect::kNoExecute})
      node.taints.push_back({silent ? kUnreachableTaint : kNotReadyTaint, "", effect});
  }
  for (const Field& image : status["images"].Items()) {
    for (const std::string& name : image["names"].StringList())
      node.image_sizes[name] = image["sizeBytes"].json().number_or<std::int64_t>(0);
  }
  return node;
}

void AddKubeletLabels(Json& node) {
  const std::string name = kube::KeyOf(node).name;
  Json& labels = node["metadata"]["labels"];
  if (!labels.is_null() && !labels.is_object()) return;
  if (!name.empty() && kube::IsLabelValue(name)) labels.SetIfMissing(kHostnameLabel, name);
  labels.SetIfMissing("kubernetes.io/os", "linux");
  labels.SetIfMissing("kubernetes.io/arch", "amd64");
}

}  // namespace scrim::fakes
