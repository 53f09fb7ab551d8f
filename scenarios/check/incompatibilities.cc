#include "scenarios/check/incompatibilities.h"

#include "allocation/allocation_request.h"
#include "allocation/schema.h"
#include "apiserver/served_resource.h"
#include "fakes/kube/kinds.h"
#include "fleet/admission.h"
#include "gameserver/defaults.h"
#include "gameserver/validation.h"
#include "kube/unknown_fields.h"
#include "model/autoscaler.h"
#include "model/fleet.h"
#include "v1alpha1/converters.h"

namespace scrim::scenarios {
namespace {

template <typename T>
kube::Violations ViolationsIn(const tl::expected<T, FieldError>& read) {
  if (read) return {};
  return {{read.error().place, read.error().problem}};
}

/// Admission never validates a stored GameServer or set again, but it must still be parseable.
kube::Violations AdmissionViolations(const kube::Resource& resource, Json object,
                                     const gameserver::GameServerSettings& settings,
                                     const gameserver::CloudProduct& product) {
  const fleet::FleetValidator validator(settings, product);
  const bool stored = !kube::UidOf(object).empty();
  if (resource.Is(model::kFleets)) return validator.CheckFleet(object);
  if (resource.Is(model::kGameServerSets))
    return validator.CheckSet(object, stored ? object : Json());
  if (resource.Is(model::kAutoscalers)) return validator.CheckAutoscaler(object);
  if (resource.Is(allocation::kAllocations))
    return ViolationsIn(Decode(object, allocation::ReadAllocationRequest));
  if (stored) return ViolationsIn(Decode(object, model::ReadGameServer));
  gameserver::ApplyDefaults(settings.gates, object);
  return gameserver::Validate(object, settings, product);
}

}  // namespace

kube::Violations FindIncompatibilities(Json object, const gameserver::GameServerSettings& settings,
                                       const gameserver::CloudProduct& product) {
  const fakes::Kinds kinds;
  const fakes::Kind* kind = kinds.Of(object);
  if (kind == nullptr) {
    const bool forwards = StringAt(object, {"kind"}) == "GameServerAllocationPolicy";
    return {{"kind",
             forwards
                 ? "Scrim has no multi-cluster allocation, and allocates only in its own cluster"
                 : "Scrim does not have this kind"}};
  }
  if (StringAt(object, {"apiVersion"}) != kind->resource.ApiVersion())
    return {{"apiVersion", "Scrim has only " + kind->resource.ApiVersion()}};
  if (const apiserver::VersionConverter* converter = v1alpha1::ConverterFor(kind->resource)) {
    object = apiserver::ToStoredObject(*converter, std::move(object), Json());
    kind = kinds.Find(converter->stored());
  }

  const Json& schema = kind->aggregated ? allocation::AllocationSchema() : kind->schema;
  kube::Violations found;
  for (const std::string& path :
       kube::DropUnknownFields(apiserver::WithCommonFields({.schema = schema}).schema, object))
    found.push_back({path, "Scrim does not have this field, and drops it"});
  const Json& server =
      kind->resource.Is(model::kGameServers) ? object : At(object, {"spec", "template"});
  if (const Json& pod = At(server, {"spec", "template", "spec"});
      StringAt(pod, {"nodeSelector", "kubernetes.io/os"}) == "windows" ||
      StringAt(pod, {"os", "name"}) == "windows")
    found.push_back({"spec.template", "Scrim's sidecar does not run on Windows"});
  kind->rules.PruneAndDefault(object);

  kube::Violations refusals = AdmissionViolations(kind->resource, object, settings, product);
  if (refusals.empty())
    refusals =
        ViolationsIn(Decode(object, [kind](const Field& field) { kind->rules.Check(field); }));
  found.insert(found.begin(), refusals.begin(), refusals.end());
  return found;
}

}  // namespace scrim::scenarios
