#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

using model::State;

bool ControllerMay(const model::GameServer& server, State to) {
  const State from = server.status.state;
  if (IsFinal(to)) return true;
  if (to == State::kReady)
    return from == State::kRequestReady || (server.DevAddress() && from < to);
  return to <= State::kScheduled && static_cast<int>(to) == static_cast<int>(from) + 1;
}

bool SidecarMay(State to) {
  return to >= State::kRequestReady && to != State::kReady && to != State::kError;
}

Result<void> CheckAmounts(const model::GameServerStatus& before,
                          const model::GameServerStatus& after) {
  for (const auto& [name, counter] : after.counters) {
    if (before.counters.contains(name) && before.counters.at(name) == counter) continue;
    if (counter.count > counter.capacity)
      return Fail("put the counter {} above its capacity", name);
  }
  for (const auto& [name, list] : after.lists) {
    if (before.lists.contains(name) && before.lists.at(name) == list) continue;
    if (std::ssize(list.values) > list.capacity)
      return Fail("put the list {} above its capacity", name);
  }
  return {};
}

class TransitionCheck final : public Invariant {
 public:
  std::string_view name() const override { return "legal-transitions"; }

  Result<void> AfterWrite(const fakes::Change& change) override {
    const bool by_sidecar = change.user == kSidecarUser;
    if (!change.Is(model::kGameServers) ||
        !(by_sidecar || ByController(change) || IsGrant(change)) || Keeps(change, {"status"}))
      return {};
    const auto before = Typed(change.before, model::ReadGameServer);
    const auto after = Typed(change.after, model::ReadGameServer);
    if (!before || !after) return {};
    if (const Result<void> held = CheckAmounts(before->status, after->status); !held)
      return Fail("{} {} on {}", change.user, held.error().message, change.key.ToString());
    const State to = after->status.state;
    if (to == before->status.state || IsGrant(change) ||
        (!before->Ended() && (by_sidecar ? SidecarMay(to) : ControllerMay(*before, to))))
      return {};
    return Fail("{} moved {} from {}{} to {}", change.user, change.key.ToString(),
                NameOf(before->status.state), before->meta.deleting ? ", being deleted," : "",
                NameOf(to));
  }
};

}  // namespace

std::unique_ptr<Invariant> LegalTransitions() { return std::make_unique<TransitionCheck>(); }

}  // namespace scrim::scenarios
