#include "fleet/roll.h"

namespace scrim::fleet {
namespace {

Time HeldUntil(const model::GameServer& server, Time now) {
  if (server.status.state != model::State::kError) return now;
  // The stamp is rounded down to a second. One from a clock far ahead holds nothing.
  const std::optional<Time> failed =
      ParseTime(ValueOf(server.annotations, model::kErroredAtAnnotation));
  return failed && *failed < now + kErrorHold ? *failed + kErrorHold + 1s : now;
}

/// Whether `time` is still to come. If so, the roll notes it.
bool Awaits(Time time, Time now, Roll& roll) {
  if (time > now && time != Time::max())
    roll.changes_at = std::min(time, roll.changes_at.value_or(time));
  return time > now;
}

void AddIdle(const model::GameServer& server, Time now, Roll& roll) {
  const Member& member = *roll.member;
  roll.idle.push_back(&server);
  const auto down = member.down_nodes.find(server.status.node);
  if (down != member.down_nodes.end() && !Awaits(down->second, now, roll))
    return roll.on_down_nodes.push_back(&server);
  // Until then it counts as before, so that a brief or wide outage changes no plan.
  if (server.status.state != model::State::kReady) return;
  ++roll.ready;
  if (WasAllocated(server)) return;
  ++roll.fresh;
  if (member.backs_off && Awaits(server.created.value_or(Time()) + kProbation, now, roll))
    ++roll.on_probation;
}

}  // namespace

Roll CallRoll(const Member& member, Time now) {
  Roll roll{&member};
  std::map<std::string, Time> blocked_until = member.resting;
  for (const model::GameServer* server : member.servers) {
    if (IsBusy(*server)) {
      roll.busy.push_back(server);
    } else if (IsIdle(*server)) {
      AddIdle(*server, now, roll);
    } else if (!server->meta.deleting && server->status.state != model::State::kShutdown) {
      const Time held = HeldUntil(*server, now);
      if (!Awaits(held, now, roll)) roll.broken.push_back(server);
      Time& until = blocked_until[server->meta.uid];
      until = std::max(until, held);
    }
  }
  for (const auto& [uid, until] : blocked_until) roll.blocked += Awaits(until, now, roll) ? 1 : 0;
  return roll;
}

}  // namespace scrim::fleet
