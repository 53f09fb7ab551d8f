#include <algorithm>

#include "gateway/backend.h"
#include "kube/meta.h"
#include "kube/patch.h"
#include "model/autoscaler.h"
#include "scenarios/replay/retelling.h"

namespace scrim::scenarios {
namespace {

/// What outsiders decide of an object. Its status is not among that.
Json IntentOf(const Json& object) {
  Json intent = ForRestoring(object);
  const Json metadata = std::exchange(intent["metadata"], Json::object());
  for (const char* map : {"labels", "annotations"})
    intent["metadata"][map] = At(metadata, {map}).is_object() ? metadata[map] : Json::object();
  intent["metadata"]["annotations"].erase(gateway::kReadyTimeAnnotation);
  for (const char* key : {"status", "apiVersion", "kind"}) intent.erase(key);
  return intent;
}

/// A Node's status, less its heartbeats.
Json HealthOf(const Json& node) {
  Json status = {{"addresses", At(node, {"status", "addresses"})},
                 {"allocatable", At(node, {"status", "allocatable"})}};
  for (const Json& condition : At(node, {"status", "conditions"})) {
    if (At(condition, {"type"}) == "Ready")
      status["conditions"][0] = {{"type", "Ready"}, {"status", At(condition, {"status"})}};
  }
  return {{"status", std::move(status)}};
}

bool WasAutoscaled(Retelling& retelling, const FieldChange& change) {
  const bool has_scaler =
      std::ranges::any_of(retelling.field.All(model::kAutoscalers), [&change](const auto& entry) {
        return entry.first.ns == change.key.ns &&
               StringAt(*entry.second, {"spec", "fleetName"}) == change.key.name;
      });
  // If the capture lacks the autoscaler, what it did is an outside event like any other.
  if (!has_scaler) return false;
  const Writer writer = retelling.WriterOf(change, {"spec", "replicas"});
  if (writer == Writer::kUnknown)
    retelling.capture.remarks.Guess("that an autoscaler, and no user, changed a Fleet's replicas");
  return writer != Writer::kOutsider;
}

void RetellUpdate(Retelling& retelling, const FieldChange& change) {
  const auto add_patch = [&](Json merge, const char* subresource) {
    if (merge.empty()) return;
    Json patch = RefTo(change.resource, change.key);
    patch["merge"] = std::move(merge);
    if (subresource != nullptr) patch["subresource"] = subresource;
    retelling.Add(change.at, {{"patch", std::move(patch)}});
  };

  Json before = IntentOf(*change.before);
  const Json after = IntentOf(*change.after);
  const Json& replicas = At(after, {"spec", "replicas"});
  if (change.resource.Is(model::kFleets) && At(before, {"spec", "replicas"}) != replicas &&
      WasAutoscaled(retelling, change))
    before["spec"]["replicas"] = replicas;
  add_patch(kube::MergePatchBetween(before, after), nullptr);
  if (change.resource.Is(kube::kNodes))
    add_patch(kube::MergePatchBetween(HealthOf(*change.before), HealthOf(*change.after)), "status");
}

/// Whether a Fleet of the capture has, or had, the say over this set.
bool BelongsToFleet(const Retelling& retelling, const FieldChange& change) {
  const Json& set = change.after != nullptr ? *change.after : *change.before;
  return kube::ControllerOf(set, model::kFleets) && retelling.capture.Covers(model::kFleets);
}

}  // namespace

void RetellObject(Retelling& retelling, const FieldChange& change) {
  const kube::Resource& resource = change.resource;
  if (resource.Is(model::kGameServerSets) && BelongsToFleet(retelling, change) &&
      change.writer != Writer::kOutsider)
    return;

  const bool may_be_autoscaled =
      resource.Is(model::kFleets) && change.before != nullptr && change.after != nullptr;
  if (change.writer == Writer::kController && !may_be_autoscaled &&
      !resource.Is(model::kGameServerSets))
    return retelling.capture.remarks.Skip(
        fmt::format("the old controller's writes to {}", resource.plural));
  if (change.after == nullptr)
    return retelling.Add(change.at, {{"delete", RefTo(resource, change.key)}});
  if (resource.Is(kube::kNamespaces)) return;  // Its first object makes it.
  if (change.before != nullptr && !resource.Is(kube::kPods)) return RetellUpdate(retelling, change);

  // Agones's kinds go through our admission. Kubernetes's keep the uid by which others own them.
  const bool admitted = resource.group.ends_with(model::kFleets.group);
  retelling.Add(change.at, {{"apply", admitted ? ForApplying(resource, *change.after)
                                               : ForRestoring(*change.after)}});
}

}  // namespace scrim::scenarios
