#include "fakes/kube/built_in/checks.h"
#include "fakes/kube/pod_resources.h"
#include "kube/quantity.h"
#include "kube/selector.h"

namespace scrim::fakes {
namespace {

/// Each mount names a volume of the Pod, or one of a StatefulSet's `claims`.
void CheckMounts(const Field& pod_spec, const std::vector<Field>& claims = {}) {
  Strings volumes;
  for (const Field& volume : pod_spec["volumes"].Items())
    volumes.push_back(volume["name"].String());
  for (const Field& claim : claims) volumes.push_back(claim["metadata"]["name"].String());
  for (const Field& container : AllContainersOf(pod_spec)) {
    for (const Field& mount : container["volumeMounts"].Items()) {
      const std::string name = mount["name"].String();
      if (std::ranges::count(volumes, name) == 0)
        mount["name"].Invalid(
            fmt::format("the Pod has no volume {}{}", Quote(name), Suggest(name, volumes)));
    }
  }
}

bool CheckOwnMounts(const Field& pod_spec) {
  CheckMounts(pod_spec);
  return true;
}

// Field::Shared spares each write of the status this check.
void CheckBarePod(const Field& pod) { pod["spec"].Shared(CheckOwnMounts); }

/// For the kinds that keep Pods running.
void CheckReplicatedSpec(const Field& spec) {
  const kube::Selector selector = kube::ReadSelector(spec["selector"]);
  if (selector.requirements.empty()) spec.Invalid("needs a selector");
  if (!selector.Matches(spec["template"]["metadata"]["labels"].Map()))
    spec["selector"].Invalid("does not match the template's labels");
  const Field pod = spec["template"]["spec"];
  if (const std::string policy = pod["restartPolicy"].String();
      !policy.empty() && policy != "Always")
    pod["restartPolicy"].Invalid("must be Always");
  Forbid(pod["activeDeadlineSeconds"], "is only for Pods that end");
  CheckMounts(pod, spec["volumeClaimTemplates"].Items());
}

bool IsZero(const Field& bound) { return bound.json() == 0 || bound.json() == "0%"; }

void CheckDeploymentSpec(const Field& spec) {
  CheckReplicatedSpec(spec);
  const Field rolling = spec["strategy"]["rollingUpdate"];
  if (spec["strategy"]["type"].String() == "Recreate") Forbid(rolling, "is not for Recreate");
  if (IsZero(rolling["maxSurge"]) && IsZero(rolling["maxUnavailable"]))
    rolling["maxUnavailable"].Invalid("may not be 0 when maxSurge is 0");
  if (spec["progressDeadlineSeconds"].Int(600) <= spec["minReadySeconds"].Int())
    spec.Invalid("needs a progressDeadlineSeconds above minReadySeconds");
}

void CheckStatefulSetSpec(const Field& spec) {
  CheckReplicatedSpec(spec);
  if (spec["updateStrategy"]["type"].String() == "OnDelete")
    Forbid(spec["updateStrategy"]["rollingUpdate"], "is not for OnDelete");
}

void CheckDaemonSetSpec(const Field& spec) {
  CheckReplicatedSpec(spec);
  const Field rolling = spec["updateStrategy"]["rollingUpdate"];
  const bool surges = rolling["maxSurge"].present() && !IsZero(rolling["maxSurge"]);
  if (spec["updateStrategy"]["type"].String() != "OnDelete" &&
      surges != IsZero(rolling["maxUnavailable"]))
    rolling.Invalid("needs exactly one of maxSurge and maxUnavailable above 0");
}

void CheckJobSpec(const Field& spec) {
  const Field pod = spec["template"]["spec"];
  if (const std::string policy = pod["restartPolicy"].String();
      policy != "Never" && policy != "OnFailure")
    pod.Invalid("needs the restartPolicy Never or OnFailure");
  if (spec["completionMode"].String() == "Indexed" && spec["parallelism"].present())
    spec.Required("completions");
  CheckMounts(pod);
}

void CheckCronJob(const Field& job) {
  const Field name = job["metadata"]["name"];
  if (name.String().size() > 52) name.Invalid("must be at most 52 characters");
}

void CheckAutoscalerSpec(const Field& spec) {
  if (spec["maxReplicas"].Int() < spec["minReplicas"].Int(1))
    spec["maxReplicas"].Invalid("must be at least minReplicas");
  const Field target = spec["scaleTargetRef"];
  if (target["kind"].String() != "ReplicationController" &&
      Split(target["apiVersion"].String(), '/').size() != 2)
    target.Invalid("needs an apiVersion with its group, such as apps/v1");
}

void CheckScalingRules(const Field& rules) {
  if (rules["policies"].present() && rules["policies"].json().empty())
    rules["policies"].Invalid("must not be empty");
}

void CheckClaimSpec(const Field& spec) {
  const Field storage = spec.Required("resources").Required("requests").Required("storage");
  if (kube::QuantityOf(storage.json()) <= 0) storage.Invalid("must be above 0");
}

}  // namespace

const FieldChecks& WorkloadChecks() {
  static const FieldChecks kChecks{
      {"apps.v1.DaemonSetSpec", CheckDaemonSetSpec},
      {"apps.v1.DeploymentSpec", CheckDeploymentSpec},
      {"apps.v1.ReplicaSetSpec", CheckReplicatedSpec},
      {"apps.v1.StatefulSetSpec", CheckStatefulSetSpec},
      {"autoscaling.v1.HorizontalPodAutoscalerSpec", CheckAutoscalerSpec},
      {"autoscaling.v2.HorizontalPodAutoscalerSpec", CheckAutoscalerSpec},
      {"autoscaling.v2.HPAScalingRules", CheckScalingRules},
      {"batch.v1.CronJob", CheckCronJob},
      {"batch.v1.JobSpec", CheckJobSpec},
      {"core.v1.PersistentVolumeClaimSpec", CheckClaimSpec},
      {"core.v1.Pod", CheckBarePod}};
  return kChecks;
}

}  // namespace scrim::fakes
