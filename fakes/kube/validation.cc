#include "fakes/kube/validation.h"

#include <algorithm>

#include "fakes/cluster/runnable_pod.h"
#include "fakes/cluster/workloads/workload.h"
#include "kube/names.h"
#include "kube/patch.h"
#include "model/endpoints.h"
#include "model/game_server.h"
#include "model/metadata_patch.h"
#include "model/service.h"

namespace scrim::fakes {
namespace {

bool IsValidName(const Kind& kind, const std::string& name) {
  if (kind.resource.Is(kube::kServices)) return kube::IsDnsLabel(name) && !IsDigit(name[0]);
  if (kind.resource.Is(kube::kNamespaces)) return kube::IsDnsLabel(name);
  if (kind.resource.group == "rbac.authorization.k8s.io")
    return !name.empty() && name.find_first_of("/%") == std::string::npos;
  if (kind.resource.Is(kube::kStatefulSets)) return kube::IsDnsLabel(name);
  if (kind.resource.Is(kube::kJobs) && !kube::IsLabelValue(name)) return false;
  if (kind.resource.plural == "apiservices") return !name.empty();  // The core group's is `v1.`.
  return kube::IsDnsSubdomain(name);
}

// These return a value so that Field::Shared can skip a part that has passed before.
bool CheckLabels(const Field& labels) {
  for (const kube::Violation& violation : model::MetadataPatch{.labels = labels.Map()}.Violations())
    labels.Invalid(violation.message);
  return true;
}

bool CheckAnnotations(const Field& annotations) {
  const model::MetadataPatch patch{.annotations = annotations.Map()};
  for (const kube::Violation& violation : patch.Violations())
    annotations.Invalid(violation.message);
  std::size_t bytes = 0;
  for (const auto& [key, value] : patch.annotations) bytes += key.size() + value.size();
  if (bytes > model::kMaxAnnotationBytes) annotations.Invalid("longer than 256 KiB");
  return true;
}

bool CheckOwners(const Field& owners) {
  for (const Field& owner : owners.Items()) {
    for (const char* key : {"apiVersion", "kind", "name", "uid"}) owner.Required(key);
  }
  return true;
}

void CheckMetadata(const Kind& kind, const Field& metadata) {
  if (const std::string name = metadata["name"].String(); !IsValidName(kind, name)) {
    metadata["name"].Invalid(
        fmt::format("{} is not a valid name for a {}", Quote(name), kind.resource.kind));
  }
  if (const Field labels = metadata["labels"]; labels.present()) labels.Shared(CheckLabels);
  if (const Field annotations = metadata["annotations"]; annotations.present())
    annotations.Shared(CheckAnnotations);
  if (metadata["ownerReferences"].present()) metadata["ownerReferences"].Shared(CheckOwners);
}

/// `spec` without the fields that an update may change.
Json FixedPartOf(Json spec, std::initializer_list<std::string_view> changeable) {
  for (const std::string_view key : changeable) spec.erase(key);
  return spec;
}

Json FixedPartOfPod(const Json& spec) {
  Json fixed = FixedPartOf(spec, {"activeDeadlineSeconds", "schedulingGates", "tolerations"});
  for (const char* list : {"containers", "initContainers"}) {
    if (!fixed.contains(list)) continue;
    for (Json& container : fixed[list].mutable_elements()) container.erase("image");
  }
  return fixed;
}

Json FixedPartOfStatefulSet(const Json& spec) {
  Json fixed =
      FixedPartOf(spec, {"minReadySeconds", "ordinals", "persistentVolumeClaimRetentionPolicy",
                         "replicas", "revisionHistoryLimit", "template", "updateStrategy"});
  fixed.SetIfMissing("podManagementPolicy", "OrderedReady");
  return fixed;
}

void CheckImmutableFields(const kube::Resource& resource, const Field& object, const Json& old) {
  static const std::map<std::string, Strings> kPointersByResource{
      {"clusterrolebindings", {"/roleRef/kind", "/roleRef/name"}},
      {"daemonsets", {"/spec/selector"}},
      {"deployments", {"/spec/selector"}},
      {"endpointslices", {"/addressType"}},
      {"jobs", {"/spec/completionMode", "/spec/selector", "/spec/template"}},
      {"priorityclasses", {"/value"}},
      {"rolebindings", {"/roleRef/kind", "/roleRef/name"}}};
  const auto found = kPointersByResource.find(resource.plural);
  Strings pointers = found != kPointersByResource.end() ? found->second : Strings();
  if (old["immutable"] == true) pointers = {"/binaryData", "/data", "/immutable"};
  if (resource.Is(kube::kServices) && old["spec"].contains("clusterIP") &&
      object.json()["spec"].contains("clusterIP"))
    pointers = {"/spec/clusterIP"};
  for (const std::string& pointer : pointers) {
    if (kube::AtPointer(object.json(), pointer) != kube::AtPointer(old, pointer))
      object.Refuse(Join(Split(pointer.substr(1), '/'), ".") + ": field is immutable");
  }
  const Field spec = object["spec"];
  if (spec.json() == old["spec"]) return;
  if (resource.Is(kube::kPods) && FixedPartOfPod(spec.json()) != FixedPartOfPod(old["spec"]))
    spec.Invalid(
        "pod updates may change only images, tolerations, schedulingGates and "
        "activeDeadlineSeconds");
  if (resource.Is(kube::kStatefulSets) &&
      FixedPartOfStatefulSet(spec.json()) != FixedPartOfStatefulSet(old["spec"]))
    spec.Invalid(
        "a StatefulSet's selector, serviceName, podManagementPolicy and volumeClaimTemplates are "
        "immutable");
}

void CheckUnchanged(const Kind& kind, const Field& object, const Json& old) {
  const auto fixed = [&](const Field& field, const Json& before) {
    if (field.json() != before) field.Invalid("field is immutable");
  };
  fixed(object["metadata"]["uid"], At(old, {"metadata", "uid"}));
  fixed(object["metadata"]["deletionTimestamp"], At(old, {"metadata", "deletionTimestamp"}));
  if (!kind.custom) CheckImmutableFields(kind.resource, object, old);
  if (!kube::IsDeleting(old)) return;
  const Json& held = At(old, {"metadata", "finalizers"});
  for (const Field& finalizer : object["metadata"]["finalizers"].Items()) {
    if (std::ranges::count(held.elements(), finalizer.json()) == 0)
      finalizer.Invalid("cannot be added to an object that is being deleted");
  }
}

}  // namespace

void CheckShape(const Kind& kind, const Field& object, const Json& old) {
  const Field metadata = object["metadata"];
  for (const char* text : {"namespace", "name", "uid", "resourceVersion"}) {
    if (!metadata.json()[text].is_string()) metadata[text].String();
  }
  for (const char* map : {"labels", "annotations"}) {
    if (!metadata[map].json().Shares(At(old, {"metadata", map}))) metadata[map].Map();
  }
  if (!metadata["finalizers"].json().Shares(old["metadata"]["finalizers"]))
    metadata["finalizers"].StringList();
  metadata["generation"].Int();
  for (const Field& owner : metadata["ownerReferences"].Items()) owner["uid"].String();
  const kube::Resource& resource = kind.resource;
  if (resource.Is(kube::kServices)) model::ReadService(object);
  if (resource.Is(kube::kEndpointSlices)) model::ReadEndpointSlice(object);
  if (resource.Is(kube::kEndpoints)) model::ReadEndpoints(object);
  if (resource.Is(kube::kNodes)) model::ReadNode(object);
  if (resource.Is(kube::kPods)) object.Shared(ReadRunnablePod);
  // These two are most of the decoding of a GameServer, and its readers reuse them.
  if (resource.Is(model::kGameServers)) {
    object["spec"].Shared(model::ReadGameServerSpec);
    object["status"].Shared(model::ReadGameServerStatus);
    object["status"]["eviction"]["safe"].Choice<int>(model::kEvictionNames);
    for (const char* time : {"creationTimestamp", "deletionTimestamp"}) {
      if (!metadata[time].json().Shares(At(old, {"metadata", time}))) metadata[time].AsTime();
    }
  }
  if (IsSimulatedWorkload(resource)) object.Shared(ReadWorkload);
  if (resource.Is(kube::kNamespaces)) {
    object["spec"]["finalizers"].StringList();
    object["status"]["phase"].String();
  }
}

Result<void> Validate(const Kind& kind, const Json& object, const Json* old) {
  const auto check = [&](const Field& field) {
    CheckMetadata(kind, field["metadata"]);
    kind.rules.Check(field, old);
    if (old != nullptr) CheckUnchanged(kind, field, *old);
  };
  return Decode(object, check).map_error([](const FieldError& error) {
    return Error{error.message};
  });
}

}  // namespace scrim::fakes
