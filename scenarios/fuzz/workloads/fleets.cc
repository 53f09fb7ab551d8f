#include "scenarios/fuzz/workloads.h"

namespace scrim::scenarios {
namespace {

std::string FleetObject(Random& random, const std::string& name, const std::string& image) {
  return FillTemplate(
      "{apiVersion: agones.dev/v1, kind: Fleet, metadata: {name: %s}, spec: {replicas: %s, "
      "template: {spec: %s}}}",
      {name, std::to_string(random.Between(1, 5)), RandomServerSpec(random, image, false)});
}

std::string FirstFleetStep(Random& random) {
  return "apply: " + FleetObject(random, "arena", "good");
}

std::string FleetEdit(Random& random) {
  const int choice = random.Below(10);
  if (choice < 4) return FillTemplate("replicas: %s", {std::to_string(random.Below(7))});
  if (choice < 8)
    return FillTemplate(
        "template: {spec: {template: {spec: {containers: [{name: game, image: %s}]}}}}",
        {RandomImage(random)});
  return random.OneOf({"strategy: {type: Recreate}", "scheduling: Distributed",
                       "allocationOverflow: {labels: {old: a}}",
                       "strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 50%}}"});
}

std::string NextFleetStep(Random& random) {
  const std::string name = random.PercentChance(85) ? "arena" : "duel";
  const int choice = random.Below(40);
  if (choice < 14)
    return FillTemplate("patch: {ref: fleet/%s, merge: {spec: {%s}}}", {name, FleetEdit(random)});
  if (choice < 17) return "apply: " + FleetObject(random, name, RandomImage(random));
  if (choice < 19)
    return FillTemplate(
        "delete: {ref: %s}",
        {random.OneOf({"fleet/" + name, "fleetautoscaler/" + name, "resourcequota/limit"})});
  if (choice < 21 || choice >= 38) return AutoscalerStep(random, name);
  if (choice < 22) {
    return FillTemplate(
        "apply: {apiVersion: v1, kind: ResourceQuota, metadata: {name: limit}, spec: {hard: {%s: "
        "'3'}}}",
        {random.OneOf({"pods", "count/gameservers.agones.dev"})});
  }
  if (choice < 23)
    return "pick: {within: 0s}\ndelete: {ref: gameserverset/$it.metadata.ownerReferences.0.name}";
  return ServerActivitySteps(random);
}

}  // namespace

Workload FleetWorkload() {
  return {FirstFleetStep,
          NextFleetStep,
          {"fleets", "gameserversets", "gameservers", "gameservers", "pods", "fleetautoscalers"},
          true,
          true};
}

}  // namespace scrim::scenarios
