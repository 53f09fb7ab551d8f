#include "base/url.h"
#include "scenarios/simulation/invariants/allocation_selectors.h"
#include "scenarios/simulation/invariants/counter_history.h"
#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

constexpr std::string_view kCountersRoute = "/v1beta1/counters/";
constexpr std::string_view kListsRoute = "/v1beta1/lists/";

/// What a GameServer must show at some moment after an SDK call, unless a later call with the same
/// subject supersedes it.
struct ExpectedEffect {
  std::string subject;
  std::function<bool(const Json& server)> is_visible_on;
};

ExpectedEffect StateEffect(Strings states) {
  return {"the state", [states = std::move(states)](const Json& server) {
            return std::ranges::count(states, StringAt(server, {"status", "state"})) > 0;
          }};
}

ExpectedEffect MetadataEffect(const std::string& noun, const Json& body) {
  const std::string key = "agones.dev/sdk-" + StringAt(body, {"key"});
  return {fmt::format("the {} {}", noun, key), [=](const Json& server) {
            return At(server, {"metadata", noun + "s", key}) == StringAt(body, {"value"});
          }};
}

class CallsTakeEffectInvariant final : public Invariant {
 public:
  explicit CallsTakeEffectInvariant(const InvariantContext& context) : context_(context) {}

  std::string_view name() const override { return "calls-take-effect"; }

  Result<void> AfterSdkCall(const SdkCall& call) override {
    const Json server = context_.store.Find(model::kGameServers, call.server);
    if (call.request.method == "GET" || server == nullptr) return {};
    GameCalls& game = games_[call.server];
    if (game.pod_uid != call.pod_uid) game = {call.pod_uid};
    const std::string& path = call.request.path;
    const Json body = ParseJson(call.request.body).value_or(Json());
    if (path.starts_with(kCountersRoute)) {
      const std::string counter = PercentDecode(path.substr(kCountersRoute.size())).value_or("");
      game.counters[counter].RecordUpdate(body, At(server, {"status", "counters", counter}));
    } else if (path.starts_with(kListsRoute)) {
      for (const ExpectedEffect& effect :
           ListEffects(Split(path.substr(kListsRoute.size()), ':'), body, game))
        TrackEffect(call, effect, server, game);
    } else if (const std::optional<ExpectedEffect> effect = EffectOf(path, body, game)) {
      TrackEffect(call, *effect, server, game);
    }
    if (path == "/ready" && StateOf(server) == "Allocated" &&
        !HasSeenAllocation(call.get_server(), server))
      ExcusePendingReady(game);
    return {};
  }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    if (!change.Is(model::kGameServers)) return {};
    const auto found = games_.find(change.key);
    if (found == games_.end()) return {};
    if (change.before == nullptr || change.after == nullptr) {
      games_.erase(found);
      return {};
    }
    GameCalls& game = found->second;
    const bool by_sidecar = change.user == kSidecarUser;
    std::erase_if(game.pending,
                  [&](const auto& entry) { return entry.second.is_visible_on(change.after); });
    const bool allocates = IsAllocationWrite(change) || (StateOf(change.after) == "Allocated" &&
                                                         StateOf(change.before) != "Allocated");
    if (allocates && !by_sidecar) ExcusePendingReady(game);
    for (auto& [name, history] : game.counters) {
      const Json& before = At(change.before, {"status", "counters", name});
      const Json& after = At(change.after, {"status", "counters", name});
      if (before == after) continue;
      if (!by_sidecar) {
        history.RecordOtherWrite(after);
      } else if (!history.RecordSidecarWrite(before, after)) {
        return Fail(
            "the counter {} of {} went from {} to {}, which its game's calls do not explain", name,
            change.key.ToString(), Dump(before), Dump(after));
      }
    }
    return {};
  }

  Result<void> CheckSteadyState() override {
    for (const auto& [key, game] : games_) {
      const Json server = context_.store.Find(model::kGameServers, key);
      Strings lost;
      for (const auto& [subject, call] : game.pending) {
        if (call.acknowledged) lost.push_back(fmt::format("{} ({})", subject, call.path));
      }
      for (const auto& [name, history] : game.counters) {
        if (!history.all_updates_applied() && !At(server, {"status", "counters", name}).is_null())
          lost.push_back("the counter " + name);
      }
      if (!lost.empty() && RunsInPod(server, game.pod_uid))
        return Fail("a call on {} was acknowledged and has no effect: {}", key.ToString(),
                    Join(lost));
    }
    return {};
  }

 private:
  struct PendingEffect {
    std::string path;
    bool acknowledged = false;
    std::function<bool(const Json& server)> is_visible_on;
  };

  struct GameCalls {
    std::string pod_uid;
    bool shut_down = false;
    std::set<std::string> unanswered_paths;
    std::map<std::string, PendingEffect> pending;  // By subject.
    std::map<std::string, CounterHistory> counters;
  };

  // A call's effect may appear and disappear again before the call is acknowledged.
  static void TrackEffect(const SdkCall& call, const ExpectedEffect& effect, const Json& server,
                          GameCalls& game) {
    const std::string& path = call.request.path;
    if (call.acknowledged && game.unanswered_paths.contains(path)) {
      game.unanswered_paths.erase(path);
      const auto pending = game.pending.find(effect.subject);
      if (pending != game.pending.end() && pending->second.path == path)
        pending->second.acknowledged = true;
      return;
    }
    if (!call.acknowledged) game.unanswered_paths.insert(path);
    game.pending.erase(effect.subject);
    if (!effect.is_visible_on(server))
      game.pending[effect.subject] = {path, call.acknowledged, effect.is_visible_on};
  }

  static std::optional<ExpectedEffect> EffectOf(const std::string& path, const Json& body,
                                                GameCalls& game) {
    if (path.starts_with("/metadata/")) return MetadataEffect(Split(path, '/').back(), body);
    if (path == "/alpha/player/capacity") {
      return ExpectedEffect{"the players' capacity", [body](const Json& server) {
                              return IntegerAt(server, {"status", "players", "capacity"}) ==
                                     IntegerAt(body, {"count"});
                            }};
    }
    if (path.ends_with("connect")) {
      const std::string id = StringAt(body, {"playerID"});
      return ExpectedEffect{
          "the player " + id, [id, joins = path.ends_with("/connect")](const Json& server) {
            return ListContains(At(server, {"status", "players", "ids"}), id) == joins;
          }};
    }
    if (game.shut_down) return std::nullopt;
    game.shut_down = path == "/shutdown";
    if (game.shut_down) return StateEffect({"Shutdown"});
    if (path == "/ready") return StateEffect({"RequestReady", "Ready"});
    if (path == "/allocate") return StateEffect({"Allocated"});
    if (path == "/reserve") return StateEffect({"Reserved"});
    return std::nullopt;
  }

  /// `route` is the list's name, and the verb if there is one.
  std::vector<ExpectedEffect> ListEffects(const Strings& route, const Json& body,
                                          GameCalls& game) const {
    const std::string list = PercentDecode(route[0]).value_or("");
    const std::string prefix = fmt::format("the list {}, ", list);
    const auto value_effect = [&](const std::string& value, bool adds) {
      return ExpectedEffect{prefix + "value " + Quote(value), [=, this](const Json& server) {
                              const Json& values = At(server, {"status", "lists", list, "values"});
                              const bool full =
                                  std::ssize(values) >=
                                  IntegerAt(server, {"status", "lists", list, "capacity"});
                              return ListContains(values, value) == adds ||
                                     context_.UseExcuseIf(Excuse::kListFull, adds && full);
                            }};
    };
    if (route.size() > 1) return {value_effect(StringAt(body, {"value"}), route[1] == "addValue")};

    // An UpdateList may replace or truncate the values.
    std::erase_if(game.pending,
                  [&](const auto& entry) { return entry.first.starts_with(prefix + "value"); });
    std::vector<ExpectedEffect> effects;
    for (const Json& value : At(body, {"values"}).elements())
      effects.push_back(value_effect(value.text(), true));
    if (At(body, {"capacity"}).is_null()) return effects;
    effects.push_back({prefix + "capacity", [=](const Json& server) {
                         return IntegerAt(server, {"status", "lists", list, "capacity"}) ==
                                IntegerAt(body, {"capacity"});
                       }});
    return effects;
  }

  static bool HasSeenAllocation(const Json& seen, const Json& server) {
    return StringAt(seen, {"status", "state"}) == "Allocated" &&
           StringAt(seen, {"object_meta", "annotations", model::kLastAllocatedAnnotation}) ==
               StringAt(server, {"metadata", "annotations", model::kLastAllocatedAnnotation});
  }

  void ExcusePendingReady(GameCalls& game) const {
    std::erase_if(game.pending, [this](const auto& entry) {
      return context_.UseExcuseIf(Excuse::kReadyCrossedAllocation, entry.second.path == "/ready");
    });
  }

  /// Whether the server has not ended, and its Pod has this uid and has not ended either.
  bool RunsInPod(const Json& server, const std::string& pod_uid) const {
    if (kube::IsDeleting(server) || IsFinalState(StringAt(server, {"status", "state"})))
      return false;
    const auto pod = PodOf(context_.store, {kube::KeyOf(server), kube::UidOf(server)});
    return pod && pod->meta.uid == pod_uid && !pod->meta.deleting && !model::IsFinished(pod->phase);
  }

  InvariantContext context_;
  std::map<kube::Key, GameCalls> games_;
};

}  // namespace

std::unique_ptr<Invariant> MakeCallsTakeEffectInvariant(const InvariantContext& context) {
  return std::make_unique<CallsTakeEffectInvariant>(context);
}

}  // namespace scrim::scenarios
