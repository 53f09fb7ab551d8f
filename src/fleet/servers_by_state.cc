#include "fleet/servers_by_state.h"

namespace scrim::fleet {
namespace {

Time ReplaceableAt(const model::GameServer& server, Time now) {
  if (server.status.state != model::GameServerState::kError) return now;
  // The timestamp is rounded down to a second. One from a clock that is far ahead is ignored.
  const std::optional<Time> failed =
      ParseTime(ValueOf(server.annotations, model::kErroredAtAnnotation));
  return failed && *failed < now + kErrorReplacementDelay ? *failed + kErrorReplacementDelay + 1s
                                                          : now;
}

/// Whether `time` is in the future. If so, lowers `by_state.changes_at` to it.
bool TrackIfFuture(Time time, Time now, ServersByState& by_state) {
  if (time > now && time != Time::max())
    by_state.changes_at = std::min(time, by_state.changes_at.value_or(time));
  return time > now;
}

void CountIdle(const model::GameServer& server, Time now, ServersByState& by_state) {
  const SetSnapshot& set_snapshot = *by_state.set_snapshot;
  const auto down = set_snapshot.down_nodes.find(server.status.node);
  if (down != set_snapshot.down_nodes.end() && !TrackIfFuture(down->second, now, by_state))
    return by_state.on_down_nodes.push_back(&server);
  // Until then the server counts as before, so that a brief or wide outage changes no plan.
  if (server.status.state != model::GameServerState::kReady) return;
  ++by_state.ready;
  if (WasAllocated(server)) return;
  ++by_state.never_allocated;
  if (set_snapshot.in_backoff &&
      TrackIfFuture(server.created.value_or(Time()) + kMinStableAge, now, by_state))
    ++by_state.not_yet_stable;
}

}  // namespace

ServersByState GroupByState(const SetSnapshot& set_snapshot, Time now) {
  ServersByState by_state{&set_snapshot};
  const SetServers& servers = *set_snapshot.servers;
  by_state.busy = static_cast<int>(servers.busy().size());
  by_state.idle = static_cast<int>(servers.idle().size());
  // Only a node that is down or a backoff makes these counts depend on the time.
  if (set_snapshot.down_nodes.empty() && !set_snapshot.in_backoff) {
    by_state.ready = servers.ready();
    by_state.never_allocated = servers.never_allocated();
  } else {
    for (const auto& [name, server] : servers.idle()) CountIdle(*server, now, by_state);
  }
  std::map<std::string, Time> blocked_until = set_snapshot.replace_at;
  for (const auto& [name, server] : servers.failed()) {
    const Time held = ReplaceableAt(*server, now);
    if (!TrackIfFuture(held, now, by_state)) by_state.failed.push_back(server);
    Time& until = blocked_until[server->meta.uid];
    until = std::max(until, held);
  }
  for (const auto& [uid, until] : blocked_until)
    by_state.blocked += TrackIfFuture(until, now, by_state) ? 1 : 0;
  return by_state;
}

}  // namespace scrim::fleet
