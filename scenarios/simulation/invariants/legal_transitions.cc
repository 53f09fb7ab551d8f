#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

using model::GameServerState;

bool ControllerMayTransition(const Json& server, GameServerState from, GameServerState to) {
  if (IsFinal(to)) return true;
  const bool in_development =
      !StringAt(server, {"metadata", "annotations", model::kDevAddressAnnotation}).empty();
  if (to == GameServerState::kReady)
    return from == GameServerState::kRequestReady || (in_development && from < to);
  return to <= GameServerState::kScheduled && static_cast<int>(to) == static_cast<int>(from) + 1;
}

/// For a server that has lost its status: whether it was ever allocated, or has lost the
/// annotations that would tell.
bool MayHaveBeenAllocated(const Json& server) {
  const Json& annotations = At(server, {"metadata", "annotations"});
  return annotations.contains(model::kLastAllocatedAnnotation) ||
         !annotations.contains(model::kVersionAnnotation);
}

bool SidecarMaySetState(GameServerState to) {
  return to >= GameServerState::kRequestReady && to != GameServerState::kReady &&
         to != GameServerState::kError;
}

Result<void> CheckCapacities(const model::GameServerStatus& before,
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

class LegalTransitionsInvariant final : public Invariant {
 public:
  explicit LegalTransitionsInvariant(const InvariantContext& context) : context_(context) {}

  std::string_view name() const override { return "legal-transitions"; }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    const bool by_sidecar = change.user == kSidecarUser;
    if (!change.Is(model::kGameServers) ||
        !(by_sidecar || IsControllerWrite(change) || IsAllocationWrite(change)) ||
        change.Keeps({"status"}))
      return {};
    const auto before = TryDecode(change.before, model::ReadGameServer);
    const auto after = TryDecode(change.after, model::ReadGameServer);
    if (!before || !after) return {};
    if (const Result<void> result = CheckCapacities(before->status, after->status); !result)
      return Fail("{} {} on {}", change.user, result.error().message, change.key.ToString());
    const GameServerState from = before->status.state;
    const GameServerState to = after->status.state;
    if (to == from || IsAllocationWrite(change)) return {};
    const bool deleting = kube::IsDeleting(change.before);
    if (!deleting && from == GameServerState::kNone && to == GameServerState::kAllocated &&
        !by_sidecar &&
        context_.UseExcuseIf(Excuse::kStateUnknown, MayHaveBeenAllocated(change.before)))
      return {};
    const bool allowed =
        by_sidecar ? SidecarMaySetState(to) : ControllerMayTransition(change.before, from, to);
    if (!deleting && !IsFinal(from) && allowed) return {};
    return Fail("{} moved {} from {}{} to {}", change.user, change.key.ToString(), NameOf(from),
                deleting ? ", being deleted," : "", NameOf(to));
  }

 private:
  InvariantContext context_;
};

}  // namespace

std::unique_ptr<Invariant> MakeLegalTransitionsInvariant(const InvariantContext& context) {
  return std::make_unique<LegalTransitionsInvariant>(context);
}

}  // namespace scrim::scenarios
