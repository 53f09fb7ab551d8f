#include "scenarios/fuzz/cluster_changes.h"

#include "kube/meta.h"
#include "kube/patch.h"

namespace scrim::scenarios {
namespace {

constexpr const char* kZoneKey = "topology.kubernetes.io/zone";

/// The most changes of one kind that are made for one object.
constexpr std::size_t kMaxVariants = 20;

/// The objects as the scenario's steps leave them, as far as the file tells.
std::vector<Json> ObjectsAfterSteps(const Scenario& scenario) {
  std::map<std::pair<std::string, kube::Key>, Json> objects;
  const auto id_of = [](const ObjectRef& ref) {
    const std::string ns = ref.ns.empty() && ref.resource.namespaced ? "default" : ref.ns;
    return std::pair(ref.resource.kind, kube::Key{ns, ref.name});
  };
  const auto follow = [&](const Step& step) {
    if (const auto* apply = std::get_if<ApplyStep>(&step.action);
        apply != nullptr && !apply->rejected) {
      for (const Manifest& manifest : apply->manifests)
        objects[{manifest.resource.kind, kube::KeyOf(manifest.object)}] = manifest.object;
    } else if (const auto* removal = std::get_if<DeleteStep>(&step.action)) {
      objects.erase(id_of(removal->ref));
    } else if (const auto* patch = std::get_if<PatchStep>(&step.action)) {
      const auto patched = objects.find(id_of(patch->ref));
      if (patched == objects.end() || patch->rejected) return;
      Json& object = patched->second;
      object = patch->verb == kube::Verb::kJsonPatch
                   ? kube::ApplyJsonPatch(object, patch->body).value_or(object)
                   : kube::ApplyMergePatch(object, patch->body);
    }
  };
  follow(scenario.nodes);
  std::ranges::for_each(scenario.steps, follow);
  std::vector<Json> named;
  for (auto& [id, object] : objects) {
    if (!id.second.name.empty()) named.push_back(std::move(object));
  }
  return named;
}

Duration PodRecoveryOf(const fakes::ImageScripts& images) {
  Duration slowest{};
  for (const auto& [image, script] : images) {
    Duration total{};
    for (const auto& span : {script.pull, script.ready_after, script.on_term})
      total += span ? span->most : 0s;
    slowest = std::max(slowest, total);
  }
  return 1min + slowest;
}

bool IsKind(const Json& object, std::initializer_list<std::string_view> kinds) {
  return std::ranges::count(kinds, StringAt(object, {"kind"})) > 0;
}

Json PatchOf(const Json& object, const Json& merge) {
  const kube::Key key = kube::KeyOf(object);
  Json patch = {{"ref", Lowercase(StringAt(object, {"kind"})) + "/" + key.name}, {"merge", merge}};
  if (!key.ns.empty() && key.ns != "default") patch["namespace"] = key.ns;
  return {{"patch", patch}};
}

/// Whether the object is, or may make, a Pod that the Service selects. Controllers add labels of
/// their own, so only those of the user's can rule a workload out.
bool HasPodsOf(const Json& service, const Json& object) {
  if (kube::KeyOf(object).ns != kube::KeyOf(service).ns) return false;
  if (IsKind(object, {"Fleet", "GameServerSet", "GameServer"})) return true;
  const Json& pod = IsKind(object, {"Pod"}) ? object : At(object, {"spec", "template"});
  const auto may_have_label = [&pod](const auto& label) {
    const std::string& key = label.first;
    const bool is_added = key.starts_with("statefulset.") || key.starts_with("apps.") ||
                          key.starts_with("batch.") || key.ends_with("-hash") || key == "job-name";
    return is_added || At(pod, {"metadata", "labels", key}) == label.second;
  };
  return !pod.is_null() &&
         std::ranges::all_of(At(service, {"spec", "selector"}).members(), may_have_label);
}

Json NewPodOf(const Json& service, int number) {
  const kube::Key key = kube::KeyOf(service);
  Json pod = kube::NewObject(kube::kPods, {key.ns, fmt::format("{}-added-{}", key.name, number)});
  pod["metadata"]["labels"] = At(service, {"spec", "selector"});
  Json container = {{"name", "main"}, {"image", key.name}};
  for (const Json& port : At(service, {"spec", "ports"}).elements()) {
    if (port["targetPort"].is_string())
      container["ports"].push_back({{"name", port["targetPort"]}, {"containerPort", port["port"]}});
  }
  pod["spec"]["containers"].push_back(std::move(container));
  return pod;
}

/// The lists of addresses in an EndpointSlice or Endpoints, as JSON pointers.
Strings AddressListsOf(const Json& object) {
  if (IsKind(object, {"EndpointSlice"})) return {"/endpoints"};
  Strings lists;
  for (std::size_t i = 0; i < object["subsets"].size(); ++i)
    lists.push_back(fmt::format("/subsets/{}/addresses", i));
  return lists;
}

}  // namespace

ClusterChanges::ClusterChanges(const Scenario& scenario, const Strings& kinds)
    : pod_recovery_(PodRecoveryOf(scenario.games)) {
  const Objects objects = ObjectsAfterSteps(scenario);
  Objects nodes;
  for (const Json& object : objects) {
    if (IsKind(object, {"Node"})) nodes.push_back(object);
    if (IsKind(object, {"Service"})) {
      AddPodChanges(object, objects);
      AddEndpointChanges(object, objects);
    }
    if (IsKind(object, {"Deployment", "StatefulSet", "Fleet"})) AddScaleChanges(object, objects);
    if (IsKind(object, {"Deployment", "StatefulSet", "Fleet", "DaemonSet"})) AddRollout(object);
  }
  AddZoneChanges(nodes);
  std::erase_if(by_kind_,
                [&](const auto& entry) { return std::ranges::count(kinds, entry.first) == 0; });
}

Disturbance& ClusterChanges::Add(const char* kind, Json step, int pod_replacements) {
  step["try"] = true;
  return by_kind_[kind].emplace_back(
      Disturbance{std::move(step), pod_recovery_ * pod_replacements});
}

Disturbance ClusterChanges::Choose(Random& random) const {
  return random.Choose(std::next(by_kind_.begin(), random.Below(by_kind_.size()))->second);
}

void ClusterChanges::AddPodChanges(const Json& service, const Objects& objects) {
  Strings terms;
  for (const auto& [key, value] : At(service, {"spec", "selector"}).members())
    terms.push_back(key + "=" + value.text());
  if (terms.empty()) return;
  Json pick = {{"kind", "pod"}, {"selector", Join(terms, ",")}, {"as", "victim"}, {"within", "0s"}};
  if (const std::string ns = kube::KeyOf(service).ns; ns != "default") pick["namespace"] = ns;
  Add("endpoints", {{"pick", pick}, {"fault", {{"crash", "pod/$victim"}, {"for", "20s"}}}});

  const auto owner = std::ranges::find_if(objects, std::bind_front(HasPodsOf, service));
  // Nothing would replace a bare Pod.
  if (owner == objects.end() || !IsKind(*owner, {"Pod"}))
    Add("endpoints", {{"pick", pick}, {"delete", {{"ref", "pod/$victim"}}}});
  for (int number = 1; owner == objects.end() && number <= 3; ++number)
    Add("endpoints", {{"apply", NewPodOf(service, number)}});
}

void ClusterChanges::AddEndpointChanges(const Json& service, const Objects& objects) {
  const kube::Key key = kube::KeyOf(service);
  Json slices = Json::array();
  for (const Json& object : objects) {
    const std::string& label =
        StringAt(object, {"metadata", "labels", "kubernetes.io/service-name"});
    if (IsKind(object, {"Endpoints"})
            ? kube::KeyOf(object) == key
            : IsKind(object, {"EndpointSlice"}) && kube::Key{kube::KeyOf(object).ns, label} == key)
      slices.push_back(object);
  }
  if (slices.empty()) return;
  const auto add_edited = [&](const Json& operation) {
    Add("endpoints", {{"apply", kube::ApplyJsonPatch(slices, Json::array({operation})).value()}})
        .undo = {{"apply", slices}, {"try", true}};
  };
  for (std::size_t i = 0; i < std::min(slices.size(), kMaxVariants); ++i) {
    for (const std::string& list : AddressListsOf(slices[i])) {
      const std::size_t count = kube::AtPointer(slices[i], list).size();
      for (std::size_t j = 0; j < std::min(count, kMaxVariants); ++j) {
        const std::string path = fmt::format("/{}{}/{}", i, list, j);
        add_edited({{"op", "remove"}, {"path", path}});
        if (IsKind(slices[i], {"EndpointSlice"}))
          add_edited(
              {{"op", "add"}, {"path", path + "/conditions"}, {"value", {{"ready", false}}}});
      }
    }
  }
}

void ClusterChanges::AddZoneChanges(const Objects& nodes) {
  std::set<std::string> zones;
  for (const Json& node : nodes) zones.insert(StringAt(node, {"metadata", "labels", kZoneKey}));
  if (zones.erase("") > 0 && zones.empty()) zones = {"zone-a", "zone-b"};
  for (const Json& node : nodes | std::views::take(kMaxVariants)) {
    if (!StringAt(node, {"metadata", "labels", kZoneKey}).empty()) {
      Json added = kube::NewObject(kube::kNodes, {.name = kube::KeyOf(node).name + "-added"});
      added["metadata"]["labels"] = At(node, {"metadata", "labels"});
      added["metadata"]["labels"].erase("kubernetes.io/hostname");
      added.Merge({{"spec", {{"taints", At(node, {"spec", "taints"})}}},
                   {"status", {{"allocatable", At(node, {"status", "allocatable"})}}}});
      Add("zones", {{"apply", added}});
      continue;
    }
    for (const std::string& zone : zones)
      Add("zones", PatchOf(node, {{"metadata", {{"labels", {{kZoneKey, zone}}}}}}));
  }
}

void ClusterChanges::AddScaleChanges(const Json& workload, const Objects& objects) {
  const kube::Key key = kube::KeyOf(workload);
  int least = At(workload, {"spec", "replicas"}).number_or(1);
  int most = least + std::clamp(least, 1, 10);
  for (const Json& object : objects) {
    if (kube::KeyOf(object).ns != key.ns) continue;
    const Json& spec = object["spec"];
    if (IsKind(workload, {"Fleet"}) && spec["fleetName"] == key.name) return;
    if (!IsKind(object, {"HorizontalPodAutoscaler"}) ||
        spec["scaleTargetRef"]["name"] != key.name ||
        spec["scaleTargetRef"]["kind"] != workload["kind"])
      continue;
    least = spec["minReplicas"].number_or(1);
    most = std::min(spec["maxReplicas"].number_or(least), least + 50);
  }
  const int replacements = IsKind(workload, {"StatefulSet"}) ? std::max(most - least, 1) : 1;
  for (const int replicas : {least, least, (least + most) / 2, most})
    Add("scale", PatchOf(workload, {{"spec", {{"replicas", replicas}}}}), replacements);
}

void ClusterChanges::AddRollout(const Json& workload) {
  const int replacements = std::clamp(At(workload, {"spec", "replicas"}).number_or(5), 1, 10);
  for (const char* build : {"1", "2", "3"}) {
    const Json metadata = {{"annotations", {{"rollout", build}}}};
    Add("rollouts", PatchOf(workload, {{"spec", {{"template", {{"metadata", metadata}}}}}}),
        replacements);
  }
}

}  // namespace scrim::scenarios
