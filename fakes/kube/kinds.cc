#include "fakes/kube/kinds.h"

#include <algorithm>

#include "base/field.h"
#include "model/definitions.h"

namespace scrim::fakes {
namespace {

enum Trait : unsigned {
  kGlobal = 1,
  kStatus = 2,
  kGeneration = 4,
  kWorkload = kStatus | kGeneration
};

struct Row {
  const char* api_version;
  const char* kind;
  const char* short_name;
  unsigned traits;
};

constexpr auto kBuiltIn = std::to_array<Row>({
    {"v1", "Pod", "po", kWorkload},
    {"v1", "Service", "svc", kStatus},
    {"v1", "Endpoints", "ep", 0},
    {"discovery.k8s.io/v1", "EndpointSlice", "", kGeneration},
    {"coordination.k8s.io/v1", "Lease", "", 0},
    {"v1", "Node", "no", kGlobal | kStatus},
    {"v1", "Namespace", "ns", kGlobal | kStatus},
    {"v1", "Event", "ev", 0},
    {"v1", "ConfigMap", "cm", 0},
    {"v1", "Secret", "", 0},
    {"v1", "ServiceAccount", "sa", 0},
    {"v1", "LimitRange", "limits", 0},
    {"v1", "ResourceQuota", "quota", kStatus},
    {"v1", "PersistentVolume", "pv", kGlobal | kStatus},
    {"v1", "PersistentVolumeClaim", "pvc", kStatus},
    {"apps/v1", "Deployment", "deploy", kWorkload},
    {"apps/v1", "ReplicaSet", "rs", kWorkload},
    {"apps/v1", "StatefulSet", "sts", kWorkload},
    {"apps/v1", "DaemonSet", "ds", kWorkload},
    {"batch/v1", "Job", "", kWorkload},
    {"batch/v1", "CronJob", "cj", kWorkload},
    {"autoscaling/v2", "HorizontalPodAutoscaler", "hpa", kStatus},
    {"policy/v1", "PodDisruptionBudget", "pdb", kWorkload},
    {"networking.k8s.io/v1", "Ingress", "ing", kWorkload},
    {"networking.k8s.io/v1", "IngressClass", "", kGlobal | kGeneration},
    {"networking.k8s.io/v1", "NetworkPolicy", "netpol", kGeneration},
    {"rbac.authorization.k8s.io/v1", "Role", "", 0},
    {"rbac.authorization.k8s.io/v1", "RoleBinding", "", 0},
    {"rbac.authorization.k8s.io/v1", "ClusterRole", "", kGlobal},
    {"rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "", kGlobal},
    {"scheduling.k8s.io/v1", "PriorityClass", "pc", kGlobal | kGeneration},
    {"storage.k8s.io/v1", "StorageClass", "sc", kGlobal},
    {"apiextensions.k8s.io/v1", "CustomResourceDefinition", "crd", kGlobal | kWorkload},
    {"apiregistration.k8s.io/v1", "APIService", "", kGlobal | kStatus},
    {"admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "", kGlobal | kGeneration},
    {"admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "",
     kGlobal | kGeneration},
});

constexpr auto kAggregated = std::to_array<Row>({
    {"allocation.agones.dev/v1", "GameServerAllocation"},
    {"stable.agones.dev/v1alpha1", "GameServer"},
    {"stable.agones.dev/v1alpha1", "Fleet"},
});

std::string PluralOf(const std::string& kind) {
  std::string name = Lowercase(kind);
  if (name == "endpoints") return name;
  if (name.ends_with('s') || name.ends_with('x') || name.ends_with("ch")) return name + "es";
  if (name.ends_with('y') && !name.ends_with("ay") && !name.ends_with("ey"))
    return name.substr(0, name.size() - 1) + "ies";
  return name + "s";
}

std::string_view GroupOf(std::string_view api_version) {
  const std::size_t slash = api_version.find('/');
  return slash == std::string_view::npos ? "" : api_version.substr(0, slash);
}

kube::Resource ResourceOf(const std::string& api_version, const std::string& kind) {
  return {std::string(GroupOf(api_version)), Split(api_version, '/').back(), PluralOf(kind), kind};
}

Kind ReadDefinition(const Field& object) {
  const Field spec = object["spec"];
  const Field names = spec["names"];
  Kind kind{.short_names = names["shortNames"].StringList(), .generation = true, .custom = true};
  kind.resource = {spec.Required("group").String(), "", names.Required("plural").String(),
                   names.Required("kind").String(), spec["scope"].String() != "Cluster"};
  for (const Field& version : spec["versions"].Items()) {
    if (!kind.resource.version.empty() && !version["storage"].Bool()) continue;
    kind.resource.version = version["name"].String();
    kind.status_subresource = version["subresources"]["status"].present();
    kind.scalable =
        version["subresources"]["scale"]["specReplicasPath"].String() == ".spec.replicas";
    kind.schema = version["schema"]["openAPIV3Schema"].json();
  }
  kind.rules = Schema(kind.schema);
  return kind;
}

const std::vector<Kind>& BuiltIn() {
  static const std::vector<Kind> kKinds = [] {
    std::vector<Kind> kinds;
    for (const Row& row : kBuiltIn) {
      Kind& kind = kinds.emplace_back(Kind{ResourceOf(row.api_version, row.kind)});
      if (*row.short_name != '\0') kind.short_names.emplace_back(row.short_name);
      kind.resource.namespaced = (row.traits & kGlobal) == 0;
      kind.status_subresource = (row.traits & kStatus) != 0;
      kind.generation = (row.traits & kGeneration) != 0;
    }
    for (const Json& definition : model::OwnDefinitions())
      kinds.push_back(Decode(definition, ReadDefinition).value());
    for (const Row& row : kAggregated)
      kinds.push_back({.resource = ResourceOf(row.api_version, row.kind), .aggregated = true});
    return kinds;
  }();
  return kKinds;
}

}  // namespace

template <typename Predicate>
const Kind* Kinds::First(Predicate matches) const {
  if (const auto found = std::ranges::find_if(BuiltIn(), matches); found != BuiltIn().end())
    return &*found;
  const auto found = std::ranges::find_if(learnt_, matches);
  return found == learnt_.end() ? nullptr : &*found;
}

const std::vector<Kind>& Kinds::Standard() { return BuiltIn(); }

const Kind* Kinds::Find(const kube::Resource& resource) const {
  return First([&](const Kind& kind) { return kind.resource.Is(resource); });
}

const Kind* Kinds::Of(const Json& object) const {
  const std::string_view group = GroupOf(StringAt(object, {"apiVersion"}));
  const std::string& name = StringAt(object, {"kind"});
  return First(
      [&](const Kind& kind) { return kind.resource.kind == name && kind.resource.group == group; });
}

Result<const Kind*> Kinds::Named(const std::string& name) const {
  const std::size_t dot = name.find('.');
  const std::string word = Lowercase(name.substr(0, dot));
  const std::string group = dot == std::string::npos ? "" : name.substr(dot + 1);
  Strings known;
  const Kind* found = First([&](const Kind& kind) {
    const kube::Resource& resource = kind.resource;
    known.push_back(Lowercase(resource.kind));
    return (word == known.back() || word == resource.plural ||
            std::ranges::count(kind.short_names, word) > 0) &&
           (group.empty() || group == resource.group ||
            group == resource.version + "." + resource.group);
  });
  if (found == nullptr) return Fail("unknown kind {}{}", Quote(name), Suggest(word, known));
  return found;
}

void Kinds::Define(const Json& object) {
  if (StringAt(object, {"kind"}) != "CustomResourceDefinition") return;
  const auto kind = Decode(object, ReadDefinition);
  if (kind && Find(kind->resource) == nullptr) learnt_.push_back(*kind);
}

const Kind& Kinds::Guess(const Json& object) {
  if (const Kind* known = Of(object)) return *known;
  return learnt_.emplace_back(
      Kind{.resource = ResourceOf(StringAt(object, {"apiVersion"}), StringAt(object, {"kind"})),
           .generation = true,
           .custom = true});
}

}  // namespace scrim::fakes
