#include "fleet/planner.h"

#include <span>

#include "fleet/headcount.h"
#include "fleet/removal_order.h"
#include "fleet/roll.h"

namespace scrim::fleet {
namespace {

using model::GameServer;

/// How long a new set may be without a Ready server before an old one grows in its place.
constexpr Duration kStartPatience = 30s;

/// What a set should have.
struct Target {
  Roll roll;
  int replicas = 0;
  int idle = 0;  // How many idle servers it may keep.

  int busy() const { return static_cast<int>(roll.busy.size()); }
  const model::GameServerSet& set() const { return *roll.member->set; }

  void Aim(int total) {
    replicas = total;
    idle = std::max(0, total - busy());
  }
};

std::int64_t Ceiling(const model::Fleet& fleet) {
  return fleet.replicas + (fleet.recreates ? 0 : fleet.max_surge.RoundedUp(fleet.replicas));
}

/// The active set first, if there is one, and then the old ones, the healthiest first.
std::vector<Target> LineUp(const Family& family) {
  std::vector<Target> targets;
  targets.reserve(family.members.size());
  for (const Member& member : family.members) targets.push_back({CallRoll(member, family.now)});
  if (family.fleet == nullptr) return targets;
  std::ranges::sort(targets, {}, [&family](const Target& target) {
    const model::GameServerSet& set = target.set();
    const bool old = set.blueprint.server_id != family.fleet->blueprint.server_id;
    return std::tuple(old, old ? -target.roll.healthy() : 0, set.created, set.meta.key.name);
  });
  return targets;
}

bool IsUnproven(const model::Fleet& fleet, const Roll& active) {
  const bool starts_servers =
      active.live() > 0 || (active.blocked > 0 && active.member->set->replicas > 0);
  return !fleet.recreates && active.healthy() == active.on_probation && starts_servers;
}

/// From when a set that has no Ready or busy server counts as stalled.
Time StallTime(const Roll& active) {
  return active.member->set->created.value_or(Time()) + kStartPatience;
}

// Old sets keep what the new one cannot yet give of the floor, and replace those servers as matches
// use them up. So a build that never becomes Ready stalls a rollout, and does not empty the Fleet.
// Short of such a stall their replicas only fall, so a sound build takes over even if its servers
// are allocated at once. A build that keeps crashing after Ready gives nothing of the floor.
void AimOldSets(const model::Fleet& fleet, const Roll& active, Time now, std::span<Target> olds) {
  int busy = static_cast<int>(active.busy.size());
  for (const Target& old : olds) busy += old.busy();
  int lacking = std::max(0, ReadyFloor(fleet, busy) - (active.ready - active.on_probation));

  for (Target& old : olds) {
    const int room = std::max(old.set().replicas - old.busy(), old.roll.fresh);
    old.idle = std::min({lacking, old.roll.ready, room});
    lacking -= old.idle;
  }
  const bool unproven = IsUnproven(fleet, active);
  for (Target& old : olds) {
    const bool stands_in = unproven && now >= StallTime(active) && old.roll.healthy() > 0;
    const int most = stands_in ? std::numeric_limits<int>::max() : old.set().replicas;
    const int refill = std::clamp(most - old.busy() - old.idle, 0, lacking);
    old.idle += refill;
    lacking -= refill;
    old.replicas = old.idle == 0 && !unproven ? 0 : std::min(most, old.busy() + old.idle);
  }
}

void AimActiveSet(const model::Fleet& fleet, std::span<const Target> olds, Target& active) {
  int wanted = fleet.replicas;
  std::int64_t room = Ceiling(fleet);  // Now, and once the old sets are as they should be.
  std::int64_t later = room;
  for (const Target& old : olds) {
    wanted -= old.busy();
    room -= std::max(old.roll.live(), old.replicas);
    later -= old.busy() + old.idle;
  }
  const std::int64_t kept = std::min<std::int64_t>(later, active.roll.places());
  room = std::max<std::int64_t>({room, kept, active.roll.healthy()});
  active.Aim(static_cast<int>(std::clamp<std::int64_t>(wanted, 0, room)));
}

Servers Dismissals(const Target& target, const model::Blueprint& blueprint, const Family& family) {
  const auto kept = static_cast<std::size_t>(target.idle);
  if (target.roll.idle.size() <= kept) return {};
  Servers idle = target.roll.idle;
  SortForRemoval(blueprint, *family.loads, idle);
  // The floor of a rollout counts on those that are Ready and fresh.
  const Member& member = *target.roll.member;
  const bool rolls = family.members.size() > 1;
  std::ranges::stable_sort(idle, {}, [&](const GameServer* server) {
    const auto down = member.down_nodes.find(server->status.node);
    const bool up = down == member.down_nodes.end();
    const bool counts =
        rolls && server->status.state == model::State::kReady && (up || family.now < down->second);
    return std::tuple(counts, rolls && !WasAllocated(*server), up);
  });
  idle.resize(std::min(idle.size() - kept, kMaxChanges));
  return idle;
}

Servers Overflow(const SetPlan& plan, const Roll& roll, const model::Blueprint& blueprint,
                 const NodeLoads& loads) {
  int beyond = plan.status.allocated - plan.replicas;
  if (beyond <= 0 || blueprint.overflow == model::MetadataPatch()) return {};
  Servers unmarked;
  for (const GameServer* server : roll.busy) {
    if (server->status.state != model::State::kAllocated) continue;
    if (blueprint.overflow.IsOn(*server)) {
      --beyond;
    } else {
      unmarked.push_back(server);
    }
  }
  SortForRemoval(blueprint, loads, unmarked);
  unmarked.resize(std::clamp<int>(beyond, 0, kMaxChanges));
  return unmarked;
}

/// Takes the servers that it makes from `allowance`.
SetPlan PlanSet(const Family& family, const Target& target, bool active, std::int64_t& allowance) {
  const Roll& roll = target.roll;
  const model::Blueprint& blueprint = active ? family.fleet->blueprint : target.set().blueprint;
  SetPlan plan{.set = &target.set(),
               .active = active,
               .replicas = target.replicas,
               .dismiss = Dismissals(target, blueprint, family),
               .on_down_nodes = roll.on_down_nodes,
               .discard = roll.broken,
               .status = CountHeads(*roll.member)};
  plan.on_down_nodes.resize(std::min(plan.on_down_nodes.size(), kMaxChanges));
  std::erase_if(plan.dismiss, [&roll](const GameServer* server) {
    return std::ranges::count(roll.on_down_nodes, server) > 0;
  });
  plan.discard.resize(std::min(plan.discard.size(), kMaxChanges));
  plan.overflow = Overflow(plan, roll, blueprint, *family.loads);
  const int wanted =
      std::min(target.replicas - roll.places(), kMaxStarting - (roll.live() - roll.healthy()));
  plan.create = static_cast<int>(std::clamp<std::int64_t>(wanted, 0, allowance));
  allowance -= plan.create;
  if (roll.healthy() < target.replicas)
    plan.status.trouble = family.refusal ? family.refusal : roll.member->trouble;
  return plan;
}

}  // namespace

int ReadyFloor(const model::Fleet& fleet, int busy) {
  if (fleet.recreates) return 0;
  const int full = std::max(0, fleet.replicas - busy);
  return static_cast<int>(
      full - std::clamp<std::int64_t>(
                 std::max<std::int64_t>(1, fleet.max_unavailable.RoundedDown(full)), 0, full));
}

Plan PlanFamily(const Family& family) {
  std::vector<Target> targets = LineUp(family);
  const model::Fleet* fleet = family.fleet;
  const bool has_active = fleet != nullptr && !targets.empty() &&
                          targets[0].set().blueprint.server_id == fleet->blueprint.server_id;
  Plan plan;
  const auto review = [&plan](Time at) {
    plan.review_at = std::min(at, plan.review_at.value_or(at));
  };
  for (Target& target : targets) target.Aim(target.set().replicas);
  if (has_active) {
    const Roll& active = targets[0].roll;
    const std::span<Target> olds = std::span(targets).subspan(1);
    AimOldSets(*fleet, active, family.now, olds);
    AimActiveSet(*fleet, olds, targets[0]);
    if (IsUnproven(*fleet, active) && family.now < StallTime(active)) review(StallTime(active));
  } else if (fleet != nullptr) {
    // Until the new set exists, the old ones go on, and give nothing up.
    for (Target& target : targets) target.idle = static_cast<int>(target.roll.idle.size());
    if (family.may_create_set) plan.new_set = targets.empty() ? fleet->replicas : 0;
    plan.status.trouble = family.refusal;
  }

  std::int64_t allowance = family.may_create;
  if (fleet != nullptr) {
    std::int64_t room = has_active ? Ceiling(*fleet) : fleet->replicas;
    for (const Target& target : targets) room -= target.roll.live();
    allowance = std::clamp<std::int64_t>(room, 0, allowance);
  }
  for (const Target& target : targets) {
    const bool active = has_active && plan.sets.empty();
    SetPlan& part = plan.sets.emplace_back(PlanSet(family, target, active, allowance));
    part.remove =
        fleet != nullptr && !active && part.replicas == 0 && target.roll.member->servers.empty();
    AddHeads(part.status, plan.status);
    if (target.roll.changes_at) review(*target.roll.changes_at);
  }
  return plan;
}

}  // namespace scrim::fleet
