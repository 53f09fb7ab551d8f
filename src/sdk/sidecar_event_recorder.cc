#include "sdk/sidecar_event_recorder.h"

namespace scrim::sdk {

void SidecarEventRecorder::PostStateEvent(const model::GameServer& server,
                                          const PendingState& pending_state) {
  kube::Event event =
      kube::Event::Normal(NameOf(pending_state.state), "The game asked for this state");
  if (pending_state.reserve_duration > 0s)
    event.message += ", for " + FormatDuration(pending_state.reserve_duration);
  if (pending_state.state == model::GameServerState::kUnhealthy)
    event = {event.reason, "The game has missed its health pings"};
  events_.Post(model::kGameServers, server.meta, event);
}

void SidecarEventRecorder::PostEditEvents(const model::GameServer& server,
                                          const GameServerEdits& edits) {
  for (const auto& [name, counter] : server.status.counters) {
    if (!edits.counters.contains(name)) continue;
    PostRateLimited(
        server, "UpdateCounter",
        fmt::format("Counter {} is at {} of {}", name, counter.count, counter.capacity));
  }
  for (const auto& [name, list] : server.status.lists) {
    if (!edits.lists.contains(name)) continue;
    PostRateLimited(server, "UpdateList",
                    fmt::format("List {} holds {} of {}", name, list.values.size(), list.capacity));
  }
}

void SidecarEventRecorder::PostRateLimited(const model::GameServer& server, std::string reason,
                                           std::string message) {
  const Time bucket_full_at = std::max(bucket_full_at_, runtime_.Now()) + kRefillInterval;
  if (bucket_full_at > runtime_.Now() + kRefillInterval * kBurst) return;
  bucket_full_at_ = bucket_full_at;
  events_.Post(model::kGameServers, server.meta,
               kube::Event::Normal(std::move(reason), std::move(message)));
}

}  // namespace scrim::sdk
