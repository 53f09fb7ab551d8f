#include "fleet/autoscaler_admission.h"

namespace scrim::fleet {
namespace {

/// With Agones's cause types. A missing key is blamed on itself, and not on its map.
kube::Violation AutoscalerViolationOf(const FieldError& error) {
  using enum kube::CauseType;
  if (error.problem.starts_with("needs \""))
    return {error.place + "." + Split(error.problem, '"')[1],
            fmt::format("is missing; {} {}", error.place, error.problem), kRequired};
  if (error.problem == model::kNoUrlOrService) return {error.place, error.problem, kRequired};
  return {error.place, error.problem,
          error.problem == model::kUrlBesideService ? kDuplicate : kInvalid};
}

/// By the path of the field.
std::map<std::string, Time> ScheduleEndsOf(const Json& object) {
  std::map<std::string, Time> ends;
  const auto& policy = DecodeOrDefault(object, model::ReadAutoscaler).policy;
  if (!policy) return ends;
  for (const model::PolicyEntry& entry : policy->entries) {
    if (entry.schedule && entry.schedule->end)
      ends[entry.path + ".schedule.between.end"] = *entry.schedule->end;
  }
  return ends;
}

}  // namespace

kube::Violations CheckPolicyGates(const model::AutoscalerPolicy& policy,
                                  const model::FeatureGates& gates) {
  if (policy.IsScheduleOrChain() && !gates.scheduled_autoscaler)
    return {{"spec.policy.type", "needs the feature gate ScheduledAutoscaler",
             kube::CauseType::kForbidden}};
  kube::Violations found;
  for (const model::PolicyEntry& entry : policy.entries) {
    if (gates.counts_and_lists || entry.scaling() == nullptr ||
        entry.scaling()->type == model::ScalingPolicy::Type::kBuffer)
      continue;
    found.push_back({entry.path + (entry.schedule ? ".schedule.policy.type" : ".type"),
                     "needs the feature gate CountsAndLists", kube::CauseType::kForbidden});
  }
  return found;
}

kube::Violations CheckScheduleEnds(const Json& object, const Json& old, Time now) {
  std::set<Time> old_ends;
  for (const auto& [path, end] : ScheduleEndsOf(old)) old_ends.insert(end);
  kube::Violations found;
  for (const auto& [path, end] : ScheduleEndsOf(object)) {
    if (end < now && !old_ends.contains(end)) found.push_back({path, "is in the past"});
  }
  return found;
}

kube::Violations FleetValidator::CheckAutoscaler(const Json& object) const {
  const auto autoscaler = Decode(object, model::ReadAutoscaler);
  if (!autoscaler) return {AutoscalerViolationOf(autoscaler.error())};
  if (autoscaler->annotation_error) return {AutoscalerViolationOf(*autoscaler->annotation_error)};
  if (!autoscaler->policy) return {AutoscalerViolationOf(autoscaler->policy.error())};
  return CheckPolicyGates(*autoscaler->policy, settings_.gates);
}

}  // namespace scrim::fleet
