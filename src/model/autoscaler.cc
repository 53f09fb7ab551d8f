#include "model/autoscaler.h"

namespace scrim::model {
namespace {

ScalingPolicy ReadPolicy(const Field& object) {
  const Field type = object["spec"].Required("policy").Required("type");
  if (std::ranges::count(kPolicyNames, type.String()) == 0) {
    type.Invalid(fmt::format("the policy {} is not supported; Scrim has {}", Quote(type.String()),
                             Join(kPolicyNames)));
  }
  ScalingPolicy policy{type.Choice<ScalingPolicy::Type>(kPolicyNames)};
  const Field settings = object["spec"]["policy"].Required(Lowercase(type.String()));
  const bool by_replicas = policy.type == ScalingPolicy::Type::kBuffer;
  const std::string min = by_replicas ? "minReplicas" : "minCapacity";
  const std::string max = by_replicas ? "maxReplicas" : "maxCapacity";
  if (!by_replicas) policy.key = settings.Required("key").String();
  policy.buffer = ReadIntOrPercent(settings.Required("bufferSize"), {1});
  policy.min = ReadNonNegativeInt(settings[min]);
  policy.max = ReadNonNegativeInt(settings.Required(max));

  if (policy.min > policy.max) settings[min].Invalid("is above " + max);
  if (policy.buffer.percent) {
    if (policy.min < 1)
      settings.Invalid(fmt::format("needs a {} from 1 up beside a percentage", min));
    return policy;
  }
  if (policy.max < policy.buffer.value) settings[max].Invalid("is below bufferSize");
  if (policy.min != 0 && policy.min < policy.buffer.value)
    settings[min].Invalid("must be 0, or at least bufferSize");
  return policy;
}

}  // namespace

Autoscaler ReadAutoscaler(const Field& object) {
  Autoscaler autoscaler{kube::ReadMeta(object),
                        ReadNonNegativeInt(object["metadata"]["generation"]),
                        object["spec"]["fleetName"].String(), Decode(object.json(), ReadPolicy)};
  autoscaler.created = object["metadata"]["creationTimestamp"].AsTime();
  if (const int seconds = object["spec"]["sync"]["fixedInterval"]["seconds"].Int(); seconds > 0)
    autoscaler.interval = 1s * seconds;
  if (const Field status = object["status"]; status.present()) {
    autoscaler.status = {status["currentReplicas"].Int(), status["desiredReplicas"].Int(),
                         status["ableToScale"].Bool(), status["scalingLimited"].Bool(),
                         status["lastAppliedPolicy"].String()};
  }
  return autoscaler;
}

}  // namespace scrim::model
