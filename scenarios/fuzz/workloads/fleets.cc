#include "scenarios/fuzz/workloads.h"

namespace scrim::scenarios {
namespace {

std::string FleetObject(Dice& dice, const std::string& name, const std::string& image) {
  return Fill(
      "{apiVersion: agones.dev/v1, kind: Fleet, metadata: {name: %s}, spec: {replicas: %s, "
      "template: {spec: %s}}}",
      {name, std::to_string(dice.Between(1, 5)), ServerSpec(dice, image, false)});
}

std::string OpenFleet(Dice& dice) { return "apply: " + FleetObject(dice, "arena", "good"); }

std::string FleetEdit(Dice& dice) {
  const int choice = dice.Below(10);
  if (choice < 4) return Fill("replicas: %s", {std::to_string(dice.Below(7))});
  if (choice < 8)
    return Fill("template: {spec: {template: {spec: {containers: [{name: game, image: %s}]}}}}",
                {AnyImage(dice)});
  return dice.OneOf({"strategy: {type: Recreate}", "scheduling: Distributed",
                     "allocationOverflow: {labels: {old: a}}",
                     "strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 50%}}"});
}

std::string ChangeFleets(Dice& dice) {
  const std::string name = dice.Percent(85) ? "arena" : "duel";
  const int choice = dice.Below(40);
  if (choice < 14)
    return Fill("patch: {ref: fleet/%s, merge: {spec: {%s}}}", {name, FleetEdit(dice)});
  if (choice < 17) return "apply: " + FleetObject(dice, name, AnyImage(dice));
  if (choice < 19)
    return Fill("delete: {ref: %s}",
                {dice.OneOf({"fleet/" + name, "fleetautoscaler/" + name, "resourcequota/limit"})});
  if (choice < 21) {
    return Fill(
        "apply: {apiVersion: autoscaling.agones.dev/v1, kind: FleetAutoscaler, metadata: {name: "
        "%s}, spec: {fleetName: %s, "
        "policy: {type: Buffer, buffer: {bufferSize: %s, minReplicas: 3, maxReplicas: 6}}}}",
        {dice.OneOf({name, name, "second"}), name, dice.OneOf({"1", "3", "50%"})});
  }
  if (choice < 22) {
    return Fill(
        "apply: {apiVersion: v1, kind: ResourceQuota, metadata: {name: limit}, spec: {hard: {%s: "
        "'3'}}}",
        {dice.OneOf({"pods", "count/gameservers.agones.dev"})});
  }
  if (choice < 23)
    return "pick: {within: 0s}\ndelete: {ref: gameserverset/$it.metadata.ownerReferences.0.name}";
  return Play(dice);
}

}  // namespace

Workload FleetWorkload() {
  return {OpenFleet,
          ChangeFleets,
          {"fleets", "gameserversets", "gameservers", "gameservers", "pods", "fleetautoscalers"},
          true};
}

}  // namespace scrim::scenarios
