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

}  // namespace

Roll CallRoll(const Member& member, Time now) {
  Roll roll{&member};
  std::map<std::string, Time> blocked_until = member.resting;
  for (const model::GameServer* server : member.servers) {
    if (IsBusy(*server)) {
      roll.busy.push_back(server);
    } else if (IsIdle(*server)) {
      roll.idle.push_back(server);
      const bool ready = server->status.state == model::State::kReady;
      roll.ready += ready ? 1 : 0;
      roll.fresh += ready && !WasAllocated(*server) ? 1 : 0;
    } else if (!server->meta.deleting && server->status.state != model::State::kShutdown) {
      const Time held = HeldUntil(*server, now);
      if (held <= now) roll.broken.push_back(server);
      Time& until = blocked_until[server->meta.uid];
      until = std::max(until, held);
      if (held > now) roll.unblocked_at = std::min(held, roll.unblocked_at.value_or(held));
    }
  }
  for (const auto& [uid, until] : blocked_until) {
    if (until <= now) continue;
    ++roll.blocked;
    roll.unblocked_at = std::min(until, roll.unblocked_at.value_or(until));
  }
  return roll;
}

}  // namespace scrim::fleet
