#include "fakes/kube/defaults.h"

#include <fmt/core.h>

namespace scrim::fakes {
namespace {

void Default(Json& object, const char* key, Json value) {
  if (At(object, {key}).is_null()) object[key] = std::move(value);
}

template <typename Visit>
void ForEachIn(Json& object, const char* key, Visit visit) {
  if (!object.contains(key)) return;
  for (Json& item : object[key]) visit(item);
}

void DefaultProtocols(Json& holder) {
  ForEachIn(holder, "ports", [](Json& port) { Default(port, "protocol", "TCP"); });
}

/// A built-in kind is a Go struct, which cannot tell null from absent.
void DropNulls(Json& value) {
  if (value.is_object())
    std::erase_if(value.get_ref<Json::object_t&>(),
                  [](const auto& entry) { return entry.second.is_null(); });
  if (!value.is_structured()) return;
  for (Json& inner : value) DropNulls(inner);
}

}  // namespace

void Defaults::Apply(const Kind& kind, Json& object, const Json* old) {
  DropNulls(kind.custom ? object["metadata"] : object);
  for (const char* key : {"labels", "annotations", "finalizers", "ownerReferences"}) {
    if (At(object, {"metadata", key}).empty()) object["metadata"].erase(key);
  }
  const kube::Resource& resource = kind.resource;
  if (!kind.schema.is_null()) {
    kind.rules.PruneAndDefault(object);
  } else if (resource.Is(kube::kServices)) {
    ApplyToService(object["spec"], old);
  } else if (resource.Is(kube::kEndpointSlices)) {
    DefaultProtocols(object);
    ForEachIn(object, "ports", [](Json& port) { Default(port, "name", ""); });
  } else if (resource.Is(kube::kEndpoints)) {
    ForEachIn(object, "subsets", DefaultProtocols);
  } else if (resource.Is(kube::kDeployments)) {
    Default(object["spec"], "replicas", 1);
  } else if (resource.Is(kube::kPods)) {
    Default(object["spec"], "terminationGracePeriodSeconds", 30);
    ForEachIn(object["spec"], "containers", DefaultProtocols);
    Default(object["status"], "phase", "Pending");
  } else if (resource.Is(kube::kNamespaces) && old == nullptr) {
    object["metadata"]["labels"]["kubernetes.io/metadata.name"] =
        StringAt(object, {"metadata", "name"});
    object["spec"]["finalizers"] = {"kubernetes"};
    object["status"]["phase"] = "Active";
  }
}

void Defaults::ApplyToService(Json& spec, const Json* old) {
  Default(spec, "type", "ClusterIP");
  Default(spec, "sessionAffinity", "None");
  DefaultProtocols(spec);
  ForEachIn(spec, "ports", [](Json& port) { Default(port, "targetPort", At(port, {"port"})); });
  if (spec["type"] == "ExternalName") {
    for (const char* key : {"clusterIP", "ipFamilies", "ipFamilyPolicy"}) spec.erase(key);
    return;
  }
  Default(spec, "ipFamilyPolicy", "SingleStack");
  Default(spec, "ipFamilies",
          spec["ipFamilyPolicy"] == "SingleStack" ? Json{"IPv4"} : Json{"IPv4", "IPv6"});
  if (old != nullptr) Default(spec, "clusterIP", StringAt(*old, {"spec", "clusterIP"}));
  if (!StringAt(spec, {"clusterIP"}).empty()) return;
  ++cluster_ips_;
  spec["clusterIP"] = fmt::format("10.96.{}.{}", cluster_ips_ / 250 % 256, cluster_ips_ % 250 + 1);
}

}  // namespace scrim::fakes
