#include "sdk/wish.h"

namespace scrim::sdk {

std::optional<std::string> AllocationOf(const model::GameServer& server) {
  if (server.status.state != model::State::kAllocated) return std::nullopt;
  return ValueOf(server.annotations, model::kLastAllocatedAnnotation);
}

bool Grant(const Wish& wish, Time now, model::GameServer& server) {
  using model::State;
  if (server.Ended()) return false;
  const std::optional<std::string> allocation = AllocationOf(server);
  const bool frees = wish.state == State::kRequestReady || wish.state == State::kReserved;
  if (frees && allocation && allocation != wish.known_allocation &&
      allocation != wish.own_allocation)
    return false;

  if (frees) server.ForgetGrants();
  server.status.state = wish.state;
  server.status.reserved_until.reset();
  if (wish.span > 0s) server.status.reserved_until = now + wish.span;
  if (wish.state == State::kAllocated)
    server.annotations[model::kLastAllocatedAnnotation] = wish.Stamp();
  return true;
}

}  // namespace scrim::sdk
