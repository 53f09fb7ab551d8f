#include "sdk/pending_state.h"

namespace scrim::sdk {

std::optional<std::string> AllocationTimestampOf(const model::GameServer& server) {
  if (server.status.state != model::GameServerState::kAllocated) return std::nullopt;
  return ValueOf(server.annotations, model::kLastAllocatedAnnotation);
}

bool ApplyPendingState(const PendingState& pending_state, Time now, model::GameServer& server) {
  using model::GameServerState;
  if (server.Ended()) return false;
  const std::optional<std::string> allocation = AllocationTimestampOf(server);
  const bool ends_allocation = pending_state.state == GameServerState::kRequestReady ||
                               pending_state.state == GameServerState::kReserved;
  if (ends_allocation && allocation && allocation != pending_state.known_allocation_timestamp &&
      allocation != pending_state.own_allocation_timestamp)
    return false;

  if (ends_allocation) server.ClearAllocationTokens();
  server.status.state = pending_state.state;
  server.status.reserved_until.reset();
  if (pending_state.reserve_duration > 0s)
    server.status.reserved_until = now + pending_state.reserve_duration;
  if (pending_state.state == GameServerState::kAllocated)
    server.annotations[model::kLastAllocatedAnnotation] = pending_state.AllocationTimestamp();
  return true;
}

}  // namespace scrim::sdk
