#include "model/autoscaler.h"

namespace scrim::model {
namespace {

constexpr Duration kLongestScaleDownDelay = 24h;

ScalingBehavior ReadScalingBehavior(const Field& object) {
  const Field annotations = object["metadata"]["annotations"];
  const Strings known{kScaleUpAnnotation, kScaleDownDelayAnnotation};
  for (const std::string& key : annotations.Keys()) {
    if (key.starts_with(kScaleAnnotationPrefix) && std::ranges::count(known, key) == 0)
      annotations[key].Invalid("is no annotation of Scrim's" + Suggest(key, known));
  }
  const Field delay = annotations[kScaleDownDelayAnnotation];
  const ScalingBehavior behavior{
      annotations[kScaleUpAnnotation].Choice<bool>({"interval", "immediate"}), delay.AsDuration()};
  if (behavior.scale_down_delay > kLongestScaleDownDelay)
    delay.Invalid("is above " + FormatDuration(kLongestScaleDownDelay));
  return behavior;
}

}  // namespace

Autoscaler ReadAutoscaler(const Field& object) {
  Autoscaler autoscaler{
      kube::ReadMeta(object), ReadNonNegativeInt(object["metadata"]["generation"]),
      object["spec"]["fleetName"].String(), Decode(object.json(), ReadAutoscalerPolicy)};
  autoscaler.created = object["metadata"]["creationTimestamp"].AsTime();
  if (const int seconds = object["spec"]["sync"]["fixedInterval"]["seconds"].Int(); seconds > 0)
    autoscaler.interval = 1s * seconds;
  if (const Field status = object["status"]; status.present()) {
    autoscaler.status = {status["currentReplicas"].Int(), status["desiredReplicas"].Int(),
                         status["ableToScale"].Bool(), status["scalingLimited"].Bool(),
                         status["lastAppliedPolicy"].String()};
  }
  if (const auto behavior = Decode(object.json(), ReadScalingBehavior)) {
    autoscaler.behavior = *behavior;
  } else {
    autoscaler.annotation_error = behavior.error();
  }
  return autoscaler;
}

const PolicyEntry* Autoscaler::EntryInForce() const {
  if (!policy) return nullptr;
  for (const PolicyEntry& entry : policy->entries) {
    if (!policy->IsScheduleOrChain() || (status && status->policy == entry.name)) return &entry;
  }
  return nullptr;
}

}  // namespace scrim::model
