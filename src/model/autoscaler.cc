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
  const std::string least = by_replicas ? "minReplicas" : "minCapacity";
  const std::string most = by_replicas ? "maxReplicas" : "maxCapacity";
  if (!by_replicas) policy.key = settings.Required("key").String();
  policy.buffer = ReadShare(settings.Required("bufferSize"), {1});
  policy.least = ReadAmount(settings[least]);
  policy.most = ReadAmount(settings.Required(most));

  if (policy.least > policy.most) settings[least].Invalid("is above " + most);
  if (policy.buffer.percent) {
    if (policy.least < 1)
      settings.Invalid(fmt::format("needs a {} from 1 up beside a percentage", least));
    return policy;
  }
  if (policy.most < policy.buffer.value) settings[most].Invalid("is below bufferSize");
  if (policy.least != 0 && policy.least < policy.buffer.value)
    settings[least].Invalid("must be 0, or at least bufferSize");
  return policy;
}

}  // namespace

Autoscaler ReadAutoscaler(const Field& object) {
  Autoscaler scaler{kube::ReadMeta(object), ReadAmount(object["metadata"]["generation"]),
                    object["spec"]["fleetName"].String(), Decode(object.json(), ReadPolicy)};
  scaler.created = object["metadata"]["creationTimestamp"].Moment();
  if (const int seconds = object["spec"]["sync"]["fixedInterval"]["seconds"].Int(); seconds > 0)
    scaler.interval = 1s * seconds;
  if (const Field status = object["status"]; status.present()) {
    scaler.status = {status["currentReplicas"].Int(), status["desiredReplicas"].Int(),
                     status["ableToScale"].Bool(), status["scalingLimited"].Bool(),
                     status["lastAppliedPolicy"].String()};
  }
  return scaler;
}

}  // namespace scrim::model
