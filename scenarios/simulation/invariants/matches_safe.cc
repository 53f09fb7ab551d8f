#include "model/fleet.h"
#include "scenarios/simulation/invariants/allocation_selectors.h"
#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

/// A node that lacks an address for no longer than this has not failed.
constexpr Duration kAddressGracePeriod = 1min;

bool StartsDeletion(const fakes::StoreChange& change) {
  return change.after == nullptr ||
         (kube::IsDeleting(change.after) && !kube::IsDeleting(change.before));
}

class MatchesSafeInvariant final : public Invariant {
 public:
  explicit MatchesSafeInvariant(const InvariantContext& context)
      : clock_(context.clock), store_(context.store) {}

  std::string_view name() const override { return "matches-safe"; }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    if (change.Is(kube::kNodes) && change.before != nullptr) {
      for (const Json& entry : At(change.before, {"status", "addresses"}).elements())
        address_last_seen_[StringAt(entry, {"address"})] = clock_.Now();
    }
    if (change.Is(model::kGameServers) && !IsControllerWrite(change)) RecordOtherWrite(change);
    if (!IsControllerWrite(change) || change.before == nullptr) return {};
    const bool deletes = StartsDeletion(change);
    if (change.Is(kube::kPods) && deletes && InUse(store_.Find(model::kGameServers, change.key)))
      return Fail("{} deleted the Pod of {}, which is in use", change.user, change.key.ToString());
    if (change.Is(model::kGameServerSets) && deletes) {
      for (const auto& [key, server] : store_.All(model::kGameServers)) {
        const auto set = kube::ControllerOf(server, model::kGameServerSets);
        if (InUse(server) && set && set->uid == kube::UidOf(change.before))
          return Fail("{} deleted the set of {}, which is in use", change.user, key.ToString());
      }
    }
    if (!change.Is(model::kGameServers) || !InUse(change.before) ||
        (!deletes && InUse(change.after)))
      return {};
    const std::string reported = reported_states_.contains(change.key)
                                     ? "said to be " + reported_states_.at(change.key).state
                                     : StateOf(change.before);
    reported_states_.erase(change.key);
    if (!deletes && !IsScaleDown(change) &&
        HasPodOrNodeFailed(DecodeOrDefault(change.before, model::ReadGameServer)))
      return {};
    return Fail("{} ended {}, which was {} and whose Pod and node are sound", change.user,
                change.key.ToString(), reported);
  }

  Result<void> AfterAllocation(const AnsweredAllocation& allocation) override {
    if (allocation.state() != "Allocated") return {};
    // Its game may have ended the match while the reply was on its way.
    const Json server = store_.Find(model::kGameServers, allocation.server());
    if (server != nullptr && (StateOf(server) == "Allocated" || StateOf(server).empty()))
      reported_states_[allocation.server()] = {"Allocated"};
    return {};
  }

  Result<void> AfterSdkCall(const SdkCall& call) override {
    const std::string& path = call.request.path;
    if (path == "/ready" || path == "/shutdown" || path == "/reserve")
      reported_states_.erase(call.server);
    if (!call.acknowledged || (path != "/allocate" && path != "/reserve")) return {};
    const Json server = store_.Find(model::kGameServers, call.server);
    if (server == nullptr) return {};
    ReportedState reported{path == "/allocate" ? "Allocated" : "Reserved"};
    // A reservation starts at its write, and the game cannot know how long after that the answer
    // came.
    if (IntegerAt(ParseJson(call.request.body).value_or(Json()), {"seconds"}) > 0) {
      const auto until = ParseTime(StringAt(server, {"status", "reservedUntil"}));
      reported.until = until.value_or(clock_.Now() + 1s);
    }
    reported_states_[call.server] = reported;
    return {};
  }

 private:
  /// The state that the server's game or matchmaker was last told.
  struct ReportedState {
    std::string state;
    Time until = Time::max();
  };

  /// A game or a user may end a match, by deleting the server or giving it another state.
  void RecordOtherWrite(const fakes::StoreChange& change) {
    const std::string& state = StateOf(change.after);
    const bool leaves_use = state != StateOf(change.before) && !state.empty() &&
                            state != "Allocated" && state != "Reserved";
    if (change.before == nullptr || change.after == nullptr || leaves_use)
      reported_states_.erase(change.key);
  }

  bool InUse(const Json& server) const {
    if (server == nullptr || kube::IsDeleting(server)) return false;
    const std::string& state = StateOf(server);
    if (state == "Allocated" || state == "Reserved") return true;
    const auto reported = reported_states_.find(kube::KeyOf(server));
    return !IsFinalState(state) && reported != reported_states_.end() &&
           clock_.Now() < reported->second.until;
  }

  bool HasPodOrNodeFailed(const model::GameServer& server) const {
    const auto pod = PodOf(store_, server.meta);
    if (!pod || pod->meta.deleting || pod->evicted || model::IsFinished(pod->phase) ||
        !pod->game.running)
      return true;
    const std::string ready_container_id =
        ValueOf(server.annotations, model::kReadyContainerAnnotation);
    if ((!ready_container_id.empty() && ready_container_id != pod->game.container_id) ||
        (pod->node != server.status.node && !server.status.node.empty()))
      return true;
    const auto node = TryDecode(store_.Find(kube::kNodes, {.name = pod->node}), model::ReadNode);
    const auto last_seen = address_last_seen_.find(server.status.address);
    return node && !server.status.address.empty() &&
           std::ranges::count(node->addresses, server.status.address,
                              &model::NodeAddress::address) == 0 &&
           (last_seen == address_last_seen_.end() ||
            clock_.Now() - last_seen->second > kAddressGracePeriod);
  }

  const Runtime& clock_;
  std::map<std::string, Time> address_last_seen_;  // When a node last had each address.
  const fakes::ObjectStore& store_;
  std::map<kube::Key, ReportedState> reported_states_;
};

}  // namespace

std::unique_ptr<Invariant> MakeMatchesSafeInvariant(const InvariantContext& context) {
  return std::make_unique<MatchesSafeInvariant>(context);
}

}  // namespace scrim::scenarios
