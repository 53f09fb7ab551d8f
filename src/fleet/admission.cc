#include "fleet/admission.h"

#include "fleet/writes.h"
#include "gameserver/defaults.h"
#include "gameserver/validation.h"
#include "model/autoscaler.h"

namespace scrim::fleet {
namespace {

/// Sets what the object leaves out or empty.
void FillInDefaults(const Json& defaults, Json& object) {
  if (object.is_null() || (object.is_string() && object.text().empty()) || object == 0)
    object = defaults;
  if (!object.is_object() || !defaults.is_object()) return;
  for (const auto& [key, value] : defaults.members()) FillInDefaults(value, object[key]);
}

constexpr const char* kNeedsGate = "needs the feature gate CountsAndLists";

/// Refuses a bad value of a Fleet's on-off annotations, and a near miss of their names.
void CheckNewSwitches(const Json& fleet, const Json& old, kube::Violations& found) {
  for (const auto& [key, value] : At(fleet, {"metadata", "annotations"}).members()) {
    if (!key.starts_with("scrim.dev/") || At(old, {"metadata", "annotations", key}) == value)
      continue;
    const std::string path = "metadata.annotations." + key;
    for (const std::string known :
         {model::kLeaveCordonedNodesAnnotation, model::kHoldFailingRolloutAnnotation}) {
      const Result<bool> on = ParseBool(value.text());
      if (key == known && !on) found.push_back({path, on.error().message});
      if (key != known && EditDistance(key, known) <= 4)
        found.push_back(
            {path, fmt::format("is no annotation of Scrim's (did you mean {}?)", Quote(known))});
    }
  }
}

}  // namespace

void ApplyFleetDefaults(Json& object) {
  Json defaults;
  defaults["metadata"]["annotations"][model::kVersionAnnotation] = Version();
  defaults["spec"] = {
      {"replicas", 0}, {"scheduling", "Packed"}, {"strategy", {{"type", "RollingUpdate"}}}};
  if (StringAt(object, {"spec", "strategy", "type"}) != "Recreate")
    defaults["spec"]["strategy"]["rollingUpdate"] = {{"maxSurge", "25%"},
                                                     {"maxUnavailable", "25%"}};
  FillInDefaults(defaults, object);
}

void ApplyAutoscalerDefaults(Json& object) {
  Json defaults;
  defaults["spec"]["sync"] = {{"type", "FixedInterval"},
                              {"fixedInterval", {{"seconds", model::Autoscaler().interval / 1s}}}};
  FillInDefaults(defaults, object);
}

template <typename T>
kube::Violations FleetValidator::CheckFleetOrSet(const tl::expected<T, FieldError>& owner) const {
  if (!owner) return {{owner.error().place, owner.error().problem}};
  Json server = ServerFromTemplate(owner->shared_spec);
  gameserver::ApplyDefaults(settings_.gates, server);
  kube::Violations found = gameserver::Validate(server, settings_, product_);
  for (kube::Violation& violation : found) {
    if (violation.path != "spec.scheduling") violation.path.insert(0, "spec.template.");
  }
  if (const auto metadata = Decode(server["metadata"], model::ReadMetadataPatch); !metadata)
    found.push_back({"spec.template.metadata." + metadata.error().place, metadata.error().problem});
  if (owner->meta.key.name.size() > 63)
    found.insert(
        found.begin(),
        {"metadata.name", "is a label's value on its servers, so it takes at most 63 characters",
         kube::CauseType::kTooLong});
  if (!owner->shared_spec.priorities.empty() && !settings_.gates.counts_and_lists)
    found.push_back({"spec.priorities", kNeedsGate, kube::CauseType::kForbidden});
  return found;
}

// Only a new Fleet gets defaults. One that is stored without a strategy may stay so.
kube::Violations FleetValidator::CheckFleet(const Json& object, const Json& old) const {
  kube::Violations found = CheckFleetOrSet(Decode(object, model::ReadFleet));
  CheckNewSwitches(object, old, found);
  const auto has_strategy = [](const Json& fleet) {
    return !StringAt(fleet, {"spec", "strategy", "type"}).empty();
  };
  if (has_strategy(old) && !has_strategy(object))
    found.push_back({"spec.strategy.type",
                     R"(cannot be removed; supported values: "RollingUpdate", "Recreate")",
                     kube::CauseType::kNotSupported});
  return found;
}

// A stored template is not validated again, or an old set could not be scaled down after the
// controller's flags have changed.
kube::Violations FleetValidator::CheckSet(const Json& object, const Json& old) const {
  const auto set = Decode(object, model::ReadGameServerSet);
  if (old.is_null() || !set) return CheckFleetOrSet(set);
  const auto before = Decode(old, model::ReadGameServerSet);
  if (!before || before->shared_spec.template_hash == set->shared_spec.template_hash) return {};
  return {{"spec.template", "cannot be changed; change the Fleet's, or make another set"}};
}

}  // namespace scrim::fleet
