#include "scenarios/fuzz/generate_scenario.h"

#include "base/duration.h"
#include "scenarios/fuzz/fault_plan.h"
#include "scenarios/fuzz/workloads.h"

namespace scrim::scenarios {
namespace {

std::vector<Workload> ChooseWorkloads(Random& random) {
  const Workload services = ServiceWorkload();
  const Workload servers = ServerWorkload();
  const Workload fleets = FleetWorkload();
  return random.Choose<std::vector<Workload>>({{services},
                                               {services},
                                               {servers},
                                               {servers},
                                               {servers},
                                               {fleets},
                                               {fleets},
                                               {fleets},
                                               {services, servers},
                                               {services, servers, fleets}});
}

void AddGameServerFlags(Random& random, Strings& flags) {
  if (random.PercentChance(15)) flags.emplace_back("--cloud-product=gke-autopilot");
  if (random.PercentChance(30)) flags.emplace_back("--feature-gates=SidecarContainers=false");
  if (random.PercentChance(30)) flags.emplace_back("--gameserver-domain=gs");
  if (random.PercentChance(30)) flags.emplace_back("--max-port=7003");
}

/// Adds the nodes, games and controller flags to `draft`.
FaultTargets GenerateCluster(Random& random, const std::vector<Workload>& workloads, Json& draft) {
  FaultTargets targets;
  for (int i = 1, count = random.Between(1, 3); i <= count; ++i) {
    targets.nodes.push_back(fmt::format("node-{}", i));
    draft["nodes"].push_back(
        {{"name", targets.nodes.back()},
         {"labels", {{"topology.kubernetes.io/zone", random.OneOf({"eu-a", "eu-b"})}}}});
  }

  Strings flags;
  for (const Workload& workload : workloads) {
    targets.watched_kinds.insert(targets.watched_kinds.end(), workload.watched_kinds.begin(),
                                 workload.watched_kinds.end());
    if (workload.has_autoscalers) {
      draft["webhooks"] = WebhooksDraft(random);
      for (const Json& webhook : draft["webhooks"].elements())
        targets.webhooks.push_back(webhook["name"].text());
    }
    if (workload.has_games) {
      targets.game_namespaces = {"default"};
    } else {
      targets.watched_kinds.emplace_back(random.PercentChance(25) ? "endpoints" : "endpointslices");
      if (targets.watched_kinds.back() == "endpoints")
        flags.emplace_back("--endpoints-source=endpoints");
    }
  }
  targets.watched_kinds.emplace_back("leases");

  if (!targets.game_namespaces.empty()) {
    draft["games"] = GameScriptsDraft();
    AddGameServerFlags(random, flags);
  }
  if (!flags.empty()) draft["controller"] = flags;
  return targets;
}

std::string NodeChangeStep(Random& random, const FaultTargets& targets) {
  const std::string node = random.OneOf(targets.nodes);
  if (random.PercentChance(35)) {
    return FillTemplate(
        "patch: {ref: node/%s, merge: {spec: {%s}}}",
        {node,
         random.OneOf({"unschedulable: true", "unschedulable: true",
                       "unschedulable: null, taints: null",
                       "taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}]"})});
  }
  const int choice = random.Below(11);
  if (choice < 4)
    return FillTemplate(
        "patch: {ref: node/%s, merge: {metadata: {labels: {topology.kubernetes.io/zone: %s}}}}",
        {node, random.OneOf({"eu-c", "eu-d", "null"})});
  if (choice < 6) {
    return FillTemplate(
        "patch: {ref: node/%s, subresource: status, merge: {status: {addresses: [{type: "
        "InternalIP, address: 10.0.%s.%s}]}}}",
        {node, node.substr(node.size() - 1), std::to_string(random.Between(1, 9))});
  }
  if (choice < 7) {
    const std::string number = node.substr(node.size() - 1);
    return FillTemplate(
        "patch: {ref: node/%s, subresource: status, merge: {status: {addresses: [{type: "
        "InternalIP, address: 192.168.0.%s}, {type: ExternalIP, address: 203.0.113.%s}]}}}",
        {node, number, number});
  }
  if (choice < 9) return FillTemplate("delete: {ref: node/%s}", {node});
  return FillTemplate("apply: {apiVersion: v1, kind: Node, metadata: {name: %s}}", {node});
}

/// Stalls the watches of one kind while the first steps are still being reconciled, and at `end`
/// crashes the first leader. Independent random faults seldom come in this order.
void FailOverToStaleCache(Random& random, const FaultTargets& targets, std::ptrdiff_t initial_steps,
                          Duration end, Json::Elements& steps) {
  const Json stall = {{"at", FormatDuration(1ms * random.Between(1, 200))},
                      {"fault", {{"stall-watches", random.OneOf(targets.watched_kinds)}}}};
  steps.insert(steps.begin() + initial_steps, stall);
  steps.push_back(
      {{"at", FormatDuration(end)}, {"fault", DraftFromYaml("{crash: controller/0, for: 30s}")}});
}

/// Has some of a step's allocations wait for a server, or go through the allocator service.
void VaryAllocations(Random& random, const FaultTargets& targets, Json& step) {
  for (const char* verb : {"allocate", "load"}) {
    if (!step.contains(verb)) continue;
    if (random.PercentChance(20)) step[verb]["wait"] = random.OneOf({"50ms", "2s", "10s"});
    if (targets.allocator_service && random.PercentChance(80))
      step[verb]["via"] = random.OneOf({"grpc", "rest"});
  }
}

}  // namespace

Json GenerateScenario(std::uint64_t seed) {
  Random random(seed);
  Json draft = {{"scenario", 1}, {"seed", seed}};
  const std::vector<Workload> workloads = ChooseWorkloads(random);
  FaultTargets targets = GenerateCluster(random, workloads, draft);
  targets.allocator_service = !targets.game_namespaces.empty() && random.PercentChance(35);
  FaultPlan faults(random, targets);

  // Races need steps within one network delay, and time-outs need them far apart.
  const auto pauses_ms = random.Choose<std::vector<int>>({{0, 0, 10, 30, 100, 500, 3000},
                                                          {0, 20, 120, 600, 4000, 4000, 20'000},
                                                          {0, 100, 450, 1000, 2000}});
  Json::Elements& steps = draft["steps"].mutable_list();
  for (const Workload& workload : workloads)
    steps.push_back(DraftFromYaml(workload.first_step(random)));

  const Duration start = 1s * random.Choose<int>({0, 1, 5, 5});
  Duration at = start;
  for (int left = random.Between(4, 30); left > 0; --left) {
    Json step;
    if (faults.IsFaultDue()) {
      step = faults.NextFaultStep();
    } else if (random.PercentChance(5)) {
      step = DraftFromYaml(NodeChangeStep(random, targets));
    } else {
      step = DraftFromYaml(random.Choose(workloads).next_step(random));
    }
    if (!step.is_array()) step = Json::array({std::move(step)});
    step[0]["at"] = FormatDuration(at);
    steps.insert(steps.end(), step.elements().begin(), step.elements().end());
    at += 1ms * random.Choose(pauses_ms);
  }
  const bool fails_over = start > 0s && random.PercentChance(20);
  if (fails_over) FailOverToStaleCache(random, targets, std::ssize(workloads), at, steps);
  for (Json& step : steps) {
    step["try"] = true;
    VaryAllocations(random, targets, step);
  }
  // Active faults end with the last step, so wait before that. A change of leader needs about 20s.
  const std::string wait = fails_over ? "25s" : random.OneOf({"1s", "5s", "25s"});
  steps.push_back({{"at", FormatDuration(at)}, {"advance", wait}});
  return draft;
}

}  // namespace scrim::scenarios
