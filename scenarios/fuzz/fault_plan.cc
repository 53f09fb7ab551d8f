#include "scenarios/fuzz/fault_plan.h"

#include <algorithm>

#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {
namespace {

bool HitsPod(const std::string& kind) { return kind == "crash game" || kind == "crash sidecar"; }
bool HitsNode(const std::string& kind) { return kind == "node-down" || kind == "drain"; }

}  // namespace

Strings AllFaults(bool destructive) {
  Strings kinds{"crash controller", "crash apiserver", "crash sidecar", "crash game",
                kCrashAfterWrite};
  kinds.insert(kinds.end(), kFaultNames.begin() + 1, kFaultNames.end());
  if (!destructive)
    std::erase_if(kinds, [](const std::string& kind) { return HitsPod(kind) || HitsNode(kind); });
  return kinds;
}

FaultPlan::FaultPlan(Dice& dice, Terrain terrain)
    : dice_(dice), terrain_(std::move(terrain)), rate_(dice.Among<int>({10, 25, 40, 55})) {
  Strings possible = AllFaults(terrain_.destructive);
  if (terrain_.game_namespaces.empty()) std::erase_if(possible, HitsPod);
  if (terrain_.nodes.empty()) std::erase_if(possible, HitsNode);
  // A kind that comes up twice is twice as likely.
  for (int left = dice.Among<int>({1, 2, 3, 5, 8, 20}); left > 0; --left)
    kinds_.push_back(dice.OneOf(possible));
  spans_ = dice.Among<Strings>(
      {{"", "300ms", "2s"}, {"", "300ms", "5s", "20s", "40s"}, {"5s", "20s", "40s", "90s"}});
}

std::string FaultPlan::Process() {
  return dice_.OneOf(
      {"controller", "controller", "controller/0", "controller/1", "apiserver", "apiserver/0"});
}

Json FaultPlan::Next() {
  std::string kind = dice_.OneOf(kinds_);
  Json step = {{"try", true}};
  Json& fault = step["fault"];

  if (kind == kCrashAfterWrite) {
    fault["afterWrites"] = dice_.Among<int>({1, 1, 2, 3, 4, 6, 10});
    const bool in_pod =
        terrain_.destructive && !terrain_.game_namespaces.empty() && dice_.Percent(20);
    kind = in_pod ? "crash sidecar" : "crash " + Split(Process(), '/')[0];
  }
  if (HitsPod(kind)) {
    step["pick"] = {{"within", "0s"}};
    if (const std::string ns = dice_.OneOf(terrain_.game_namespaces); ns != "default")
      step["pick"]["namespace"] = ns;
    fault["crash"] = Split(kind, ' ')[1] + "/$it";
  } else if (kind.starts_with("crash ")) {
    fault["crash"] = Split(kind, ' ')[1] + dice_.OneOf({"", "", "/0", "/1"});
  } else if (kind == "stale-restart") {
    fault[kind] = Process();
  } else if (kind == "stall-watches") {
    fault[kind] = dice_.OneOf(terrain_.watched_kinds);
  } else if (HitsNode(kind)) {
    fault[kind] = dice_.OneOf(terrain_.nodes);
  } else {
    fault[kind] = true;
  }

  const std::string span = dice_.OneOf(spans_);
  const bool would_last =
      HitsNode(kind) || kind == "api-down" || kind == "stall-watches" || kind == "lose-replies";
  if (!span.empty() || would_last) fault["for"] = span.empty() ? "1s" : span;
  if (kind == "node-down" && dice_.Percent(15)) fault["for"] = "7m";  // Past its Pods' eviction.
  return step;
}

}  // namespace scrim::scenarios
