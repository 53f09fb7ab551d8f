#include <algorithm>

#include "kube/meta.h"
#include "kube/patch.h"
#include "model/agones_keys.h"
#include "model/fleet.h"
#include "model/game_server.h"
#include "scenarios/replay/retelling.h"

namespace scrim::scenarios {
namespace {

using model::State;

constexpr std::string_view kSdkPrefix = "agones.dev/sdk-";

model::GameServer ServerOf(const Json& object) {
  return Decode(object, model::ReadGameServer).value_or(model::GameServer());
}

bool IsBusy(State state) { return state == State::kAllocated || state == State::kReserved; }

bool IsBookkeeping(const std::string& key) {
  return key.starts_with("agones.dev/") || key.find("scrim.dev/") != std::string::npos;
}

/// The selector of the Fleet or set that makes this server in the replay too; empty if none does.
std::string KinOf(const Capture& capture, const model::GameServer& server) {
  for (const auto& [owner, label] : {std::pair(&model::kFleets, model::kFleetLabel),
                                     std::pair(&model::kGameServerSets, model::kSetLabel)}) {
    if (capture.Covers(*owner) && server.labels.contains(label) && !server.set_uid.empty())
      return label;
  }
  return "";
}

/// Infers what games, matchmakers and users did to one server, from one change to it.
class ServerStory {
 public:
  ServerStory(Retelling& retelling, const FieldChange& change, const Json& before)
      : retelling_(retelling),
        change_(change),
        before_(ServerOf(before)),
        kin_label_(KinOf(retelling.capture, before_)) {}

  void TellUpdate() {
    const model::GameServer after = ServerOf(*change_.after);
    if (before_.Ended()) return;
    const bool granted = after.status.state == State::kAllocated &&
                         (before_.status.state != State::kAllocated ||
                          ValueOf(before_.annotations, model::kLastAllocatedAnnotation) !=
                              ValueOf(after.annotations, model::kLastAllocatedAnnotation));
    const Json edits = TellMetadata(after);
    if (granted && !AllocatedItself(after)) {
      Allocate(edits);
    } else {
      if (!edits.empty()) Act("patch", {{"merge", {{"metadata", edits}}}});
      if (granted) Call("allocate");
    }
    TellTallies(after);
    if (after.status.state != before_.status.state) TellState(after);
  }

  void TellDeletion() {
    if (before_.status.state == State::kShutdown || change_.writer == Writer::kController) return;
    if (IsManaged() && (before_.Ended() || HasLostItsOwner() || WasScaledDown(change_.writer)))
      return;
    End("delete", RefTo(model::kGameServers, Target()));
  }

  void TellPodDeletion() {
    if (before_.Ended() || HasLostItsNode()) return;
    retelling_.doomed.insert(before_.meta.key);
    End("delete", RefTo(kube::kPods, Target()));
  }

 private:
  bool IsManaged() const { return !kin_label_.empty(); }
  const kube::Key& key() const { return before_.meta.key; }
  kube::Key Target() const { return {key().ns, IsManaged() ? "$it" : key().name}; }

  bool HasLostItsOwner() const {
    const auto lacks = [this](const kube::Resource& owner, const char* label) {
      return retelling_.capture.Covers(owner) && before_.labels.contains(label) &&
             retelling_.field.Find(owner, {key().ns, before_.labels.at(label)}) == nullptr;
    };
    return lacks(model::kFleets, model::kFleetLabel) ||
           lacks(model::kGameServerSets, model::kSetLabel);
  }

  bool HasLostItsNode() const {
    return retelling_.capture.Covers(kube::kNodes) && !before_.status.node.empty() &&
           retelling_.field.Find(kube::kNodes, {.name = before_.status.node}) == nullptr;
  }

  /// Whether the old controller ended this server because its set had too many.
  bool WasScaledDown(Writer writer) const {
    if (!IsManaged() || IsBusy(before_.status.state)) return false;
    if (writer != Writer::kUnknown) return writer == Writer::kController;
    const kube::ObjectPtr set = retelling_.field.Find(
        model::kGameServerSets, {key().ns, ValueOf(before_.labels, model::kSetLabel)});
    const auto is_live_sibling = [this](const auto& entry) {
      const auto owner = kube::ControllerOf(*entry.second, model::kGameServerSets);
      return owner && owner->uid == before_.set_uid && !ServerOf(*entry.second).Ended();
    };
    const bool surplus =
        set == nullptr ||
        At(*set, {"spec", "replicas"}) <
            std::ranges::count_if(retelling_.field.All(model::kGameServers), is_live_sibling);
    if (surplus)
      retelling_.capture.remarks.Guess(
          "that the old controller, and no game or user, ended an idle server");
    return surplus;
  }

  bool AllocatedItself(const model::GameServer& after) const {
    const Writer writer = retelling_.WriterOf(
        change_, after.status.state != before_.status.state
                     ? Strings{"status", "state"}
                     : Strings{"metadata", "annotations", model::kLastAllocatedAnnotation});
    if (writer == Writer::kUnknown)
      retelling_.capture.remarks.Guess("that a matchmaker, and not its game, allocated a server");
    return writer == Writer::kSidecar || before_.status.state < State::kReady ||
           before_.status.state == State::kReserved;
  }

  /// The server that stands for this one. While it is idle, any of its kin will do instead, and
  /// best one that stands for no other.
  Json Pick(bool only_its_own, const Strings& states) const {
    Json pick = {{"selector", fmt::format("{}={}", kStandsForLabel, key().name)}};
    if (key().ns != "default") pick["namespace"] = key().ns;
    if (!states.empty()) pick["state"] = states.size() == 1 ? Json(states[0]) : Json(states);
    if (only_its_own) {
      pick["within"] = "0s";
    } else if (IsManaged()) {
      const std::string kin = fmt::format("{}={}", kin_label_, before_.labels.at(kin_label_));
      pick["selector"] =
          Json::array({pick["selector"], fmt::format("{},!{}", kin, kStandsForLabel), kin});
    }
    return pick;
  }

  Json PickIdle() const {
    return Pick(false, before_.status.state == State::kReady
                           ? Strings{"Ready"}
                           : Strings{"Scheduled", "RequestReady", "Ready"});
  }

  void Add(const char* verb, Json body, Json pick) {
    if (key().ns != "default") body["namespace"] = key().ns;
    Json step = {{verb, std::move(body)}};
    if (IsManaged()) step["pick"] = std::move(pick);
    retelling_.Add(change_.at, std::move(step));
  }

  /// The last thing that happens to it.
  void End(const char* verb, Json body) {
    Add(verb, std::move(body), IsBusy(before_.status.state) ? Pick(true, {}) : PickIdle());
  }

  /// Something that later steps build on, so from here on one server of ours must stand for it.
  void Act(const char* verb, Json body) {
    if (IsManaged() && !IsBusy(before_.status.state) && !std::exchange(claimed_, true)) {
      Json claim = RefTo(model::kGameServers, Target());
      claim["merge"]["metadata"]["labels"][kStandsForLabel] = key().name;
      Add("patch", std::move(claim), PickIdle());
    }
    if (body.contains("merge")) body.update(RefTo(model::kGameServers, Target()));
    Add(verb, std::move(body), Pick(true, {}));
  }

  void Call(const char* call, Json arguments = {}) {
    Json body = {{"server", Target().name}, {"call", call}};
    if (!arguments.is_null()) body["args"] = std::move(arguments);
    Act("sdk", std::move(body));
  }

  void Allocate(Json metadata) {
    const bool again = before_.status.state == State::kAllocated;
    Json selectors = Json::array({{{"matchLabels", {{kStandsForLabel, key().name}}}}});
    if (again) {
      selectors[0]["gameServerState"] = "Allocated";
    } else if (IsManaged()) {
      Json kin = {{"matchLabels", {{kin_label_, before_.labels.at(kin_label_)}}}};
      selectors.push_back(kin);
      selectors[1]["matchExpressions"][0] = {{"key", kStandsForLabel},
                                             {"operator", "DoesNotExist"}};
      selectors.push_back(std::move(kin));
    }
    metadata["labels"][kStandsForLabel] = key().name;
    claimed_ = true;

    Json step = {
        {"allocate",
         {{"spec", {{"selectors", std::move(selectors)}, {"metadata", std::move(metadata)}}}}}};
    if (key().ns != "default") step["allocate"]["namespace"] = key().ns;
    if (!again) step["pick"] = Pick(false, {"Ready"});  // Ours may be a moment later to get there.
    retelling_.Add(change_.at, std::move(step));
  }

  /// Tells of the labels and annotations that the game set, and returns those that others did.
  Json TellMetadata(const model::GameServer& after) {
    Json edits = Json::object();
    for (const bool labels : {true, false}) {
      const char* map = labels ? "labels" : "annotations";
      const Json patch = kube::MergePatchBetween(labels ? before_.labels : before_.annotations,
                                                 labels ? after.labels : after.annotations);
      for (const auto& [name, value] : patch.items()) {
        const bool with_grant =
            after.status.state == State::kAllocated && before_.status.state != State::kAllocated;
        if (name.starts_with(kSdkPrefix) && name != model::kVersionAnnotation &&
            value.is_string()) {
          Call(labels ? "set-label" : "set-annotation",
               {{"key", name.substr(kSdkPrefix.size())}, {"value", value}});
        } else if (IsBookkeeping(name) || name == kube::kLastAppliedAnnotation) {
          continue;
        } else if (with_grant ? value.is_string()
                              : retelling_.WriterOf(change_, {"metadata", map, name}) !=
                                    Writer::kController) {
          edits[map][name] = value;
        }
      }
    }
    return edits;
  }

  void TellTallies(const model::GameServer& after) {
    for (const auto& [name, counter] : after.status.counters) {
      const auto old = before_.status.counters.find(name);
      if (old != before_.status.counters.end() && old->second != counter)
        Call("update-counter",
             {{"name", name}, {"count", counter.count}, {"capacity", counter.capacity}});
    }
    for (const auto& [name, list] : after.status.lists) {
      if (const auto old = before_.status.lists.find(name); old != before_.status.lists.end())
        TellList(name, old->second, list);
    }
    if (before_.status.players && before_.status.players != after.status.players)
      retelling_.capture.remarks.Skip("changes to the players of the alpha API");
  }

  void TellList(const std::string& name, const model::ListState& before,
                const model::ListState& after) {
    for (const std::string& value : before.values) {
      if (std::ranges::count(after.values, value) == 0)
        Call("remove-list-value", {{"name", name}, {"value", value}});
    }
    if (before.capacity != after.capacity)
      Call("update-list", {{"name", name}, {"capacity", after.capacity}});
    for (const std::string& value : after.values) {
      if (std::ranges::count(before.values, value) == 0)
        Call("add-list-value", {{"name", name}, {"value", value}});
    }
  }

  void TellState(const model::GameServer& after) {
    const State state = after.status.state;
    if (state == State::kReserved) {
      const Duration left = after.status.reserved_until.value_or(change_.at) - change_.at;
      Call(
          "reserve",
          {{"seconds", std::max<std::int64_t>(std::chrono::ceil<std::chrono::seconds>(left).count(),
                                              after.status.reserved_until ? 1 : 0)}});
    } else if ((state == State::kRequestReady || state == State::kReady) &&
               IsBusy(before_.status.state)) {
      const bool ran_out = before_.status.state == State::kReserved &&
                           before_.status.reserved_until.value_or(Time::max()) <= change_.at + 1s;
      if (!ran_out) Call("ready");
    } else if (state == State::kShutdown) {
      const std::string why = ValueOf(after.annotations, model::kEndedAnnotation);
      if (why.empty() ? WasScaledDown(retelling_.WriterOf(change_, {"status", "state"}))
                      : why == model::kDismissed && IsManaged())
        return;
      End("sdk", {{"server", Target().name}, {"call", "shutdown"}});
    } else if (state == State::kUnhealthy && retelling_.doomed.erase(key()) == 0 &&
               !HasLostItsNode()) {
      retelling_.capture.remarks.Guess("that a server turned Unhealthy because its game crashed");
      End("fault", {{"crash", "game/" + Target().name}});
    }
  }

  Retelling& retelling_;
  const FieldChange& change_;
  model::GameServer before_;
  std::string kin_label_;
  bool claimed_ = false;
};

}  // namespace

void RetellServer(Retelling& retelling, const FieldChange& change) {
  if (change.after == nullptr) return ServerStory(retelling, change, *change.before).TellDeletion();
  if (change.before != nullptr) return ServerStory(retelling, change, *change.before).TellUpdate();

  retelling.doomed.erase(change.key);
  if (KinOf(retelling.capture, ServerOf(*change.after)).empty()) {
    Json manifest = ForApplying(change.resource, *change.after);
    manifest["metadata"]["labels"][kStandsForLabel] = change.key.name;
    retelling.Add(change.at, {{"apply", std::move(manifest)}});
  }
  // After a gap, a server may first be seen far into its life.
  if (ServerOf(*change.after).status.state <= State::kReady) return;
  Json ready = *change.after;
  ready["status"]["state"] = NameOf(State::kReady);
  ServerStory(retelling, change, ready).TellUpdate();
}

void RetellGamePod(Retelling& retelling, const FieldChange& change) {
  const kube::ObjectPtr server = retelling.field.Find(model::kGameServers, change.key);
  if (change.after == nullptr && server != nullptr && change.writer != Writer::kController)
    ServerStory(retelling, change, *server).TellPodDeletion();
}

}  // namespace scrim::scenarios
