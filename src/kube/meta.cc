#include "kube/meta.h"

namespace scrim::kube {

Meta ReadMeta(const Field& object) {
  const Field metadata = object["metadata"];
  return {.key = {metadata["namespace"].String(), metadata["name"].String()},
          .uid = metadata["uid"].String(),
          .resource_version = metadata["resourceVersion"].String(),
          .deleting = metadata["deletionTimestamp"].present()};
}

Key KeyOf(const Json& object) {
  const Json& metadata = object["metadata"];
  return {metadata["namespace"].text(), metadata["name"].text()};
}

const std::string& UidOf(const Json& object) { return StringAt(object, {"metadata", "uid"}); }

const std::string& VersionOf(const Json& object) {
  return StringAt(object, {"metadata", "resourceVersion"});
}

StringMap LabelsOf(const Json& object) {
  const auto labels = Decode(At(object, {"metadata", "labels"}), std::mem_fn(&Field::Map));
  return labels.value_or(StringMap());
}

std::vector<Owner> OwnersOf(const Json& object) {
  std::vector<Owner> owners;
  for (const Json& owner : At(object, {"metadata", "ownerReferences"}).elements()) {
    owners.push_back(
        {StringAt(owner, {"kind"}), StringAt(owner, {"name"}), StringAt(owner, {"uid"})});
  }
  return owners;
}

std::optional<Owner> ControllerOf(const Json& object, const Resource& kind) {
  for (const Json& owner : At(object, {"metadata", "ownerReferences"}).elements()) {
    if (StringAt(owner, {"kind"}) == kind.kind && At(owner, {"controller"}) == true)
      return Owner{kind.kind, StringAt(owner, {"name"}), StringAt(owner, {"uid"})};
  }
  return std::nullopt;
}

bool IsDeleting(const Json& object) {
  return !At(object, {"metadata", "deletionTimestamp"}).is_null();
}

bool IsNewer(std::string_view version, std::string_view than) {
  return version.size() != than.size() ? version.size() > than.size() : version > than;
}

Json NewObject(const Resource& resource, const Key& key) {
  Json object;
  object["apiVersion"] = resource.ApiVersion();
  object["kind"] = resource.kind;
  object["metadata"]["name"] = key.name;
  if (resource.namespaced) object["metadata"]["namespace"] = key.ns;
  return object;
}

Json OwnerReference(const Resource& resource, const Meta& owner) {
  return {{"apiVersion", resource.ApiVersion()},
          {"kind", resource.kind},
          {"name", owner.key.name},
          {"uid", owner.uid},
          {"controller", true},
          {"blockOwnerDeletion", true}};
}

}  // namespace scrim::kube
