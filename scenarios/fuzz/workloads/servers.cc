#include "scenarios/fuzz/workloads.h"

namespace scrim::scenarios {
namespace {

std::string ServerObject(Random& random, const std::string& name) {
  const std::string spec = RandomServerSpec(random, RandomImage(random), true);
  const bool routed = spec.find("name: web") != std::string::npos;
  return FillTemplate(
      "{apiVersion: agones.dev/v1, kind: GameServer, metadata: {name: %s%s}, spec: %s}",
      {name, routed ? ", annotations: {scrim.dev/gateway-port: web}" : "", spec});
}

std::string FirstServerStep(Random& random) {
  return FillTemplate("apply: [%s, %s]",
                      {ServerObject(random, "one"), ServerObject(random, "two")});
}

std::string NextServerStep(Random& random) {
  const std::string name = random.OneOf({"one", "one", "two", "three"});
  const int choice = random.Below(12);
  if (choice < 3) return "apply: " + ServerObject(random, name);
  if (choice < 4)
    return FillTemplate("patch: {ref: gameserver/%s, merge: {metadata: {finalizers: null}}}",
                        {name});
  if (choice < 6) return FillTemplate("delete: {ref: gameserver/%s}", {name});
  return ServerActivitySteps(random);
}

std::string RandomAllocateStep(Random& random) {
  constexpr const char* kFillsRooms =
      "{selectors: [{gameServerState: Allocated, counters: {rooms: {minAvailable: 1}}}, {}], "
      "counters: {rooms: {action: Increment, amount: 1}}}";
  const std::string spec = random.OneOf({"{}", "{}", "{scheduling: Distributed}",
                                         "{metadata: {labels: {mode: ranked}}}", kFillsRooms});
  const int choice = random.Below(10);
  if (choice < 3) return FillTemplate("allocate: {spec: %s}", {spec});
  if (choice < 6) {
    return FillTemplate("allocate: {spec: %s, key: %s, times: %s}",
                        {spec, random.OneOf({"red", "blue"}), random.OneOf({"1", "2", "4"})});
  }
  if (choice < 8)
    return FillTemplate("allocate: {spec: %s, times: %s}",
                        {spec, std::to_string(random.Between(2, 5))});
  return FillTemplate("load: {spec: %s, rate: %s, for: 4s, match: %s, background: true}",
                      {spec, random.OneOf({"0.5", "2"}), random.OneOf({"1s", "15s"})});
}

std::string RandomSdkStep(Random& random) {
  return FillTemplate(
      "sdk: {server: $it, call: %s}",
      {random.OneOf({"allocate", "allocate", "shutdown", "shutdown", "ready",
                     "reserve, args: {seconds: 8}", "set-label, args: {key: map, value: dust}",
                     "update-counter, args: {name: rooms, countDiff: 1}"})});
}

/// A combination of steps that independent random steps seldom produce.
std::string RareStepSequence(Random& random, const std::string& pick) {
  const int choice = random.Below(24);
  if (choice >= 20) {  // The other allocations make the two replicas choose different servers.
    return FillTemplate(
        "[{pick: {state: Ready, within: 5s}, load: {spec: {}, rate: 200, for: %s, background: "
        "true}}, "
        "{allocate: {spec: {scheduling: %s}, key: green, times: 4}}]",
        {random.OneOf({"1ms", "10ms"}), random.OneOf({"Packed", "Distributed"})});
  }
  if (choice < 8)
    return FillTemplate("[{%s, %s}, {fault: {crash: sidecar/$it}}]", {pick, RandomSdkStep(random)});
  if (choice < 11) {
    return FillTemplate(
        "[{pick: {state: Ready, within: 5s}, sdk: {server: $it, call: allocate}}, {patch: {ref: "
        "fleet/arena, merge: {spec: {replicas: %s}}}}]",
        {random.OneOf({"0", "1"})});
  }
  if (choice < 17) {
    return FillTemplate(
        "{%s, patch: {ref: gameserver/$it, merge: {%s}}}",
        {pick,
         random.OneOf(
             {"status: null", "status: {state: null}", "metadata: {labels: null}",
              "metadata: {annotations: null}",
              "status: null, metadata: {labels: null, annotations: null, finalizers: null}"})});
  }
  if (choice < 19) {
    return "[{pick: {state: Ready, within: 5s}, fault: {node-down: $it.status.nodeName, for: 2m}}, "
           "{advance: 80s}, {allocate: {spec: {}, times: 6}}, {advance: 5s}, {allocate: {spec: "
           "{}}}]";
  }
  return FillTemplate(
      "[{pick: {state: Ready, within: 5s}, patch: {ref: gameserver/$it, merge: {metadata: "
      "{annotations: {large: %s}}}}}, "
      "{allocate: {spec: {metadata: {annotations: {roster: %s}}}}}]",
      {std::string(254 << 10, 'x'), std::string(2 << 10, 'x')});
}

}  // namespace

Workload ServerWorkload() {
  return {FirstServerStep, NextServerStep, {"gameservers", "gameservers", "pods", "nodes"}, true};
}

Json GameScriptsDraft() {
  return DraftFromYaml(
      "[{image: slow, readyAfter: 20s}, {image: brief, exitAfter: 9s}, {image: silent, "
      "silentAfter: 5s}, "
      "{image: crashing, exitAfter: 4s, exitCode: 1}, {image: stuck, readyAfter: never}]");
}

std::string RandomImage(Random& random) {
  return random.PercentChance(80) ? random.OneOf({"good", "good", "better", "slow"})
                                  : random.OneOf({"brief", "silent", "crashing", "stuck"});
}

std::string RandomServerSpec(Random& random, const std::string& image, bool static_ports) {
  Strings ports{"[{containerPort: 7654}]", "[{containerPort: 7654}]", "[]",
                "[{name: web, containerPort: 80, protocol: TCPUDP}]",
                "[{name: a, portPolicy: Passthrough}, {name: b, containerPort: 1}]"};
  if (static_ports) ports.emplace_back("[{portPolicy: Static, containerPort: 80, hostPort: 7001}]");
  return FillTemplate(
      "{ports: %s, %stemplate: {spec: {containers: [{name: game, image: %s}]}}}",
      {random.OneOf(ports),
       random.OneOf({"", "counters: {rooms: {capacity: 2}}, ", "eviction: {safe: Always}, "}),
       image});
}

std::string ServerActivitySteps(Random& random) {
  const int choice = random.Below(24);
  if (choice < 8) return RandomAllocateStep(random);
  const std::string pick = FillTemplate(
      "pick: {%s}",
      {random.OneOf({"within: 0s", "state: Ready, within: 5s", "state: Allocated, within: 0s"})});
  if (choice < 17) return FillTemplate("{%s, %s}", {pick, RandomSdkStep(random)});
  if (choice < 21) return RareStepSequence(random, pick);
  return FillTemplate("{%s, delete: {ref: %s/$it}}",
                      {pick, random.OneOf({"pod", "pod", "gameserver"})});
}

}  // namespace scrim::scenarios
