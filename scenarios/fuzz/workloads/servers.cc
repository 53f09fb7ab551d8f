#include "scenarios/fuzz/workloads.h"

namespace scrim::scenarios {
namespace {

std::string ServerObject(Dice& dice, const std::string& name) {
  const std::string spec = ServerSpec(dice, AnyImage(dice), true);
  const bool routed = spec.find("name: web") != std::string::npos;
  return Fill("{apiVersion: agones.dev/v1, kind: GameServer, metadata: {name: %s%s}, spec: %s}",
              {name, routed ? ", annotations: {scrim.dev/gateway-port: web}" : "", spec});
}

std::string OpenServers(Dice& dice) {
  return Fill("apply: [%s, %s]", {ServerObject(dice, "one"), ServerObject(dice, "two")});
}

std::string ChangeServers(Dice& dice) {
  const std::string name = dice.OneOf({"one", "one", "two", "three"});
  const int choice = dice.Below(12);
  if (choice < 3) return "apply: " + ServerObject(dice, name);
  if (choice < 4)
    return Fill("patch: {ref: gameserver/%s, merge: {metadata: {finalizers: null}}}", {name});
  if (choice < 6) return Fill("delete: {ref: gameserver/%s}", {name});
  return Play(dice);
}

std::string AllocateStep(Dice& dice) {
  constexpr const char* kFillsRooms =
      "{selectors: [{gameServerState: Allocated, counters: {rooms: {minAvailable: 1}}}, {}], "
      "counters: {rooms: {action: Increment, amount: 1}}}";
  const std::string spec = dice.OneOf({"{}", "{}", "{scheduling: Distributed}",
                                       "{metadata: {labels: {mode: ranked}}}", kFillsRooms});
  const int choice = dice.Below(10);
  if (choice < 3) return Fill("allocate: {spec: %s}", {spec});
  if (choice < 6) {
    return Fill("allocate: {spec: %s, key: %s, times: %s}",
                {spec, dice.OneOf({"red", "blue"}), dice.OneOf({"1", "2", "4"})});
  }
  if (choice < 8)
    return Fill("allocate: {spec: %s, times: %s}", {spec, std::to_string(dice.Between(2, 5))});
  return Fill("load: {spec: %s, rate: %s, for: 4s, match: %s, background: true}",
              {spec, dice.OneOf({"0.5", "2"}), dice.OneOf({"1s", "15s"})});
}

std::string SdkStep(Dice& dice) {
  return Fill(
      "sdk: {server: $it, call: %s}",
      {dice.OneOf({"allocate", "allocate", "shutdown", "shutdown", "ready",
                   "reserve, args: {seconds: 8}", "set-label, args: {key: map, value: dust}",
                   "update-counter, args: {name: rooms, countDiff: 1}"})});
}

/// Steps that single ones seldom line up as.
std::string Situation(Dice& dice, const std::string& pick) {
  const int choice = dice.Below(24);
  if (choice >= 20) {  // The other allocations make the two replicas choose different servers.
    return Fill(
        "[{pick: {state: Ready, within: 5s}, load: {spec: {}, rate: 200, for: %s, background: "
        "true}}, "
        "{allocate: {spec: {scheduling: %s}, key: green, times: 4}}]",
        {dice.OneOf({"1ms", "10ms"}), dice.OneOf({"Packed", "Distributed"})});
  }
  if (choice < 8) return Fill("[{%s, %s}, {fault: {crash: sidecar/$it}}]", {pick, SdkStep(dice)});
  if (choice < 11) {
    return Fill(
        "[{pick: {state: Ready, within: 5s}, sdk: {server: $it, call: allocate}}, {patch: {ref: "
        "fleet/arena, merge: {spec: {replicas: %s}}}}]",
        {dice.OneOf({"0", "1"})});
  }
  if (choice < 17) {
    return Fill(
        "{%s, patch: {ref: gameserver/$it, merge: {%s}}}",
        {pick,
         dice.OneOf(
             {"status: null", "status: {state: null}", "metadata: {labels: null}",
              "metadata: {annotations: null}",
              "status: null, metadata: {labels: null, annotations: null, finalizers: null}"})});
  }
  if (choice < 19) {
    return "[{pick: {state: Ready, within: 5s}, fault: {node-down: $it.status.nodeName, for: 2m}}, "
           "{advance: 80s}, {allocate: {spec: {}, times: 6}}, {advance: 5s}, {allocate: {spec: "
           "{}}}]";
  }
  return Fill(
      "[{pick: {state: Ready, within: 5s}, patch: {ref: gameserver/$it, merge: {metadata: "
      "{annotations: {large: %s}}}}}, "
      "{allocate: {spec: {metadata: {annotations: {roster: %s}}}}}]",
      {std::string(254 << 10, 'x'), std::string(2 << 10, 'x')});
}

}  // namespace

Workload ServerWorkload() {
  return {OpenServers, ChangeServers, {"gameservers", "gameservers", "pods", "nodes"}, true};
}

Json GameScriptsDraft() {
  return Draft(
      "[{image: slow, readyAfter: 20s}, {image: brief, exitAfter: 9s}, {image: silent, "
      "silentAfter: 5s}, "
      "{image: crashing, exitAfter: 4s, exitCode: 1}, {image: stuck, readyAfter: never}]");
}

std::string AnyImage(Dice& dice) {
  return dice.Percent(80) ? dice.OneOf({"good", "good", "better", "slow"})
                          : dice.OneOf({"brief", "silent", "crashing", "stuck"});
}

std::string ServerSpec(Dice& dice, const std::string& image, bool static_ports) {
  Strings ports{"[{containerPort: 7654}]", "[{containerPort: 7654}]", "[]",
                "[{name: web, containerPort: 80, protocol: TCPUDP}]",
                "[{name: a, portPolicy: Passthrough}, {name: b, containerPort: 1}]"};
  if (static_ports) ports.emplace_back("[{portPolicy: Static, containerPort: 80, hostPort: 7001}]");
  return Fill("{ports: %s, %stemplate: {spec: {containers: [{name: game, image: %s}]}}}",
              {dice.OneOf(ports),
               dice.OneOf({"", "counters: {rooms: {capacity: 2}}, ", "eviction: {safe: Always}, "}),
               image});
}

std::string Play(Dice& dice) {
  const int choice = dice.Below(24);
  if (choice < 8) return AllocateStep(dice);
  const std::string pick = Fill(
      "pick: {%s}",
      {dice.OneOf({"within: 0s", "state: Ready, within: 5s", "state: Allocated, within: 0s"})});
  if (choice < 17) return Fill("{%s, %s}", {pick, SdkStep(dice)});
  if (choice < 21) return Situation(dice, pick);
  return Fill("{%s, delete: {ref: %s/$it}}", {pick, dice.OneOf({"pod", "pod", "gameserver"})});
}

}  // namespace scrim::scenarios
