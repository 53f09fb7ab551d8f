#include "fakes/kube/pod_references.h"

namespace scrim::fakes {
namespace {

/// `source` names the object under `name_key`, and may name a `key` or list `items`.
void AddReferences(const kube::Resource& resource, const Field& source, const char* name_key,
                   const std::string& volume, std::vector<ConfigReference>& references) {
  const std::string name = source[name_key].String();
  // Kubernetes puts this ConfigMap into every namespace.
  if (!source.present() || source["optional"].Bool() || name == "kube-root-ca.crt") return;
  references.push_back({&resource, name, source["key"].String(), volume});
  for (const Field& item : source["items"].Items())
    references.push_back({&resource, name, item["key"].String(), volume});
}

}  // namespace

std::vector<ConfigReference> ReadVolumeReferences(const Field& pod_spec) {
  std::vector<ConfigReference> references;
  for (const Field& volume : pod_spec["volumes"].Items()) {
    const std::string name = volume["name"].String();
    AddReferences(kube::kSecrets, volume["secret"], "secretName", name, references);
    AddReferences(kube::kConfigMaps, volume["configMap"], "name", name, references);
    for (const Field& source : volume["projected"]["sources"].Items()) {
      AddReferences(kube::kSecrets, source["secret"], "name", name, references);
      AddReferences(kube::kConfigMaps, source["configMap"], "name", name, references);
    }
  }
  return references;
}

std::vector<ConfigReference> ReadVariableReferences(const Field& container) {
  std::vector<ConfigReference> references;
  for (const Field& source : container["envFrom"].Items()) {
    AddReferences(kube::kSecrets, source["secretRef"], "name", "", references);
    AddReferences(kube::kConfigMaps, source["configMapRef"], "name", "", references);
  }
  for (const Field& variable : container["env"].Items()) {
    const Field source = variable["valueFrom"];
    if (!source.present()) continue;
    AddReferences(kube::kSecrets, source["secretKeyRef"], "name", "", references);
    AddReferences(kube::kConfigMaps, source["configMapKeyRef"], "name", "", references);
  }
  return references;
}

std::string ServiceAccountOf(const Json& pod_spec) {
  for (const char* key : {"serviceAccountName", "serviceAccount"}) {
    if (!pod_spec[key].text().empty()) return pod_spec[key].text();
  }
  return "default";
}

std::optional<int> SystemPriorityOf(const std::string& priority_class) {
  if (priority_class == "system-cluster-critical") return 2'000'000'000;
  if (priority_class == "system-node-critical") return 2'000'001'000;
  return std::nullopt;
}

const Json& PodSpecOf(const Json& object) {
  const Json& spec = object["spec"];
  if (spec.is_null() || spec["containers"].is_array()) return spec;
  return PodSpecOf(spec[spec.contains("jobTemplate") ? "jobTemplate" : "template"]);
}

}  // namespace scrim::fakes
