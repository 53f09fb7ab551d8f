#include "scenarios/fuzz/invent.h"

#include "base/duration.h"
#include "scenarios/fuzz/fault_plan.h"
#include "scenarios/fuzz/workloads.h"

namespace scrim::scenarios {
namespace {

std::vector<Workload> ChooseWorkloads(Dice& dice) {
  const Workload services = ServiceWorkload();
  const Workload servers = ServerWorkload();
  const Workload fleets = FleetWorkload();
  return dice.Among<std::vector<Workload>>({{services},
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

/// Fills in all but the steps.
Terrain ShapeCluster(Dice& dice, const std::vector<Workload>& workloads, Json& draft) {
  Terrain terrain;
  for (int i = 1, count = dice.Between(1, 3); i <= count; ++i) {
    terrain.nodes.push_back(fmt::format("node-{}", i));
    draft["nodes"].push_back(
        {{"name", terrain.nodes.back()},
         {"labels", {{"topology.kubernetes.io/zone", dice.OneOf({"eu-a", "eu-b"})}}}});
  }

  Strings flags;
  for (const Workload& workload : workloads) {
    terrain.watched_kinds.insert(terrain.watched_kinds.end(), workload.watched_kinds.begin(),
                                 workload.watched_kinds.end());
    if (workload.has_games) {
      terrain.game_namespaces = {"default"};
    } else {
      terrain.watched_kinds.emplace_back(dice.Percent(25) ? "endpoints" : "endpointslices");
      if (terrain.watched_kinds.back() == "endpoints")
        flags.emplace_back("--endpoints-source=endpoints");
    }
  }
  terrain.watched_kinds.emplace_back("leases");

  if (!terrain.game_namespaces.empty()) {
    draft["games"] = GameScriptsDraft();
    if (dice.Percent(15)) flags.emplace_back("--cloud-product=gke-autopilot");
    if (dice.Percent(30)) flags.emplace_back("--feature-gates=SidecarContainers=false");
    if (dice.Percent(30)) flags.emplace_back("--gameserver-domain=gs");
    if (dice.Percent(30)) flags.emplace_back("--max-port=7003");
  }
  if (!flags.empty()) draft["controller"] = flags;
  return terrain;
}

std::string ChangeNode(Dice& dice, const Terrain& terrain) {
  const std::string node = dice.OneOf(terrain.nodes);
  const int choice = dice.Below(11);
  if (choice < 4)
    return Fill(
        "patch: {ref: node/%s, merge: {metadata: {labels: {topology.kubernetes.io/zone: %s}}}}",
        {node, dice.OneOf({"eu-c", "eu-d", "null"})});
  if (choice < 6) {
    return Fill(
        "patch: {ref: node/%s, subresource: status, merge: {status: {addresses: [{type: "
        "InternalIP, address: 10.0.%s.%s}]}}}",
        {node, node.substr(node.size() - 1), std::to_string(dice.Between(1, 9))});
  }
  if (choice < 7) {
    const std::string number = node.substr(node.size() - 1);
    return Fill(
        "patch: {ref: node/%s, subresource: status, merge: {status: {addresses: [{type: "
        "InternalIP, address: 192.168.0.%s}, {type: ExternalIP, address: 203.0.113.%s}]}}}",
        {node, number, number});
  }
  if (choice < 9) return Fill("delete: {ref: node/%s}", {node});
  return Fill("apply: {apiVersion: v1, kind: Node, metadata: {name: %s}}", {node});
}

/// Freezes one kind in the caches while the opening steps are still being acted on, and at `end`
/// kills the first leader. Single faults seldom fall into this order.
void FailOverToStaleCache(Dice& dice, const Terrain& terrain, std::ptrdiff_t opening_steps,
                          Duration end, Json& steps) {
  const Json freeze = {{"at", FormatDuration(1ms * dice.Between(1, 200))},
                       {"fault", {{"stall-watches", dice.OneOf(terrain.watched_kinds)}}}};
  steps.insert(steps.begin() + opening_steps, freeze);
  steps.push_back(
      {{"at", FormatDuration(end)}, {"fault", Draft("{crash: controller/0, for: 30s}")}});
}

}  // namespace

Json InventScenario(std::uint64_t seed) {
  Dice dice(seed);
  Json draft = {{"scenario", 1}, {"seed", seed}};
  const std::vector<Workload> workloads = ChooseWorkloads(dice);
  const Terrain terrain = ShapeCluster(dice, workloads, draft);
  FaultPlan faults(dice, terrain);

  // Races need steps within one network delay, and time-outs need them far apart.
  const auto pauses_ms = dice.Among<std::vector<int>>({{0, 0, 10, 30, 100, 500, 3000},
                                                       {0, 20, 120, 600, 4000, 4000, 20'000},
                                                       {0, 100, 450, 1000, 2000}});
  Json& steps = draft["steps"];
  for (const Workload& workload : workloads) steps.push_back(Draft(workload.open(dice)));

  const Duration start = 1s * dice.Among<int>({0, 1, 5, 5});
  Duration at = start;
  for (int left = dice.Between(4, 30); left > 0; --left) {
    Json step = faults.Due() ? faults.Next()
                             : Draft(dice.Percent(5) ? ChangeNode(dice, terrain)
                                                     : dice.Among(workloads).next(dice));
    if (!step.is_array()) step = Json::array({std::move(step)});
    step[0]["at"] = FormatDuration(at);
    steps.insert(steps.end(), step.begin(), step.end());
    at += 1ms * dice.Among(pauses_ms);
  }
  const bool fails_over = start > 0s && dice.Percent(20);
  if (fails_over) FailOverToStaleCache(dice, terrain, std::ssize(workloads), at, steps);
  for (Json& step : steps) step["try"] = true;
  // The faults that are still on would end with the last step. A takeover needs about 20s.
  const std::string wait = fails_over ? "25s" : dice.OneOf({"1s", "5s", "25s"});
  steps.push_back({{"at", FormatDuration(at)}, {"advance", wait}});
  return draft;
}

}  // namespace scrim::scenarios
