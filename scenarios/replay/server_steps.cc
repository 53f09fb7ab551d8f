#include <algorithm>

#include "kube/meta.h"
#include "kube/patch.h"
#include "model/agones_keys.h"
#include "model/fleet.h"
#include "model/game_server.h"
#include "scenarios/replay/step_builder.h"

namespace scrim::scenarios {
namespace {

using model::GameServerState;

constexpr std::string_view kSdkPrefix = "agones.dev/sdk-";

model::GameServer ServerOf(const Json& object) {
  return DecodeOrDefault(object, model::ReadGameServer);
}

bool IsAllocatedOrReserved(GameServerState state) {
  return state == GameServerState::kAllocated || state == GameServerState::kReserved;
}

bool IsControllerKey(const std::string& key) {
  return key.starts_with("agones.dev/") || key.find("scrim.dev/") != std::string::npos;
}

/// The label key of the Fleet or set that also creates this server in the replay; empty if none.
std::string OwnerLabelOf(const Capture& capture, const model::GameServer& server) {
  for (const auto& [owner, label] : {std::pair(&model::kFleets, model::kFleetLabel),
                                     std::pair(&model::kGameServerSets, model::kSetLabel)}) {
    if (capture.Covers(*owner) && server.labels.contains(label) && !server.set_uid.empty())
      return label;
  }
  return "";
}

/// Infers what games, matchmakers and users did to one server, from one change to it.
class ServerStepBuilder {
 public:
  ServerStepBuilder(StepBuilder& builder, const CapturedChange& change, const Json& before)
      : builder_(builder),
        change_(change),
        before_(ServerOf(before)),
        owner_label_(OwnerLabelOf(builder.capture, before_)) {}

  void AddUpdateSteps() {
    const model::GameServer after = ServerOf(change_.after);
    if (before_.Ended()) return;
    const bool allocated = after.status.state == GameServerState::kAllocated &&
                           (before_.status.state != GameServerState::kAllocated ||
                            ValueOf(before_.annotations, model::kLastAllocatedAnnotation) !=
                                ValueOf(after.annotations, model::kLastAllocatedAnnotation));
    const Json edits = AddMetadataCalls(after);
    if (allocated && !AllocatedItself(after)) {
      AddAllocateStep(edits);
    } else {
      if (!edits.empty()) AddStepOnLabelledServer("patch", {{"merge", {{"metadata", edits}}}});
      if (allocated) AddSdkCall("allocate");
    }
    AddCounterAndListCalls(after);
    if (after.status.state != before_.status.state) AddStateChangeStep(after);
  }

  void AddDeletionStep() {
    if (before_.status.state == GameServerState::kShutdown ||
        change_.writer == WriterRole::kController)
      return;
    if (HasReplayedOwner() &&
        (before_.Ended() || HasLostItsOwner() || WasScaledDown(change_.writer)))
      return;
    AddFinalStep("delete", RefTo(model::kGameServers, TargetKey()));
  }

  void AddPodDeletionStep() {
    if (before_.Ended() || HasLostItsNode()) return;
    builder_.servers_with_deleted_pod.insert(before_.meta.key);
    AddFinalStep("delete", RefTo(kube::kPods, TargetKey()));
  }

 private:
  bool HasReplayedOwner() const { return !owner_label_.empty(); }
  const kube::Key& key() const { return before_.meta.key; }
  kube::Key TargetKey() const { return {key().ns, HasReplayedOwner() ? "$it" : key().name}; }

  bool HasLostItsOwner() const {
    const auto lacks = [this](const kube::Resource& owner, const char* label) {
      return builder_.capture.Covers(owner) && before_.labels.contains(label) &&
             builder_.state.Find(owner, {key().ns, before_.labels.at(label)}) == nullptr;
    };
    return lacks(model::kFleets, model::kFleetLabel) ||
           lacks(model::kGameServerSets, model::kSetLabel);
  }

  bool HasLostItsNode() const {
    return builder_.capture.Covers(kube::kNodes) && !before_.status.node.empty() &&
           builder_.state.Find(kube::kNodes, {.name = before_.status.node}) == nullptr;
  }

  /// Whether the old controller ended this server because its set had too many.
  bool WasScaledDown(WriterRole writer) const {
    if (!HasReplayedOwner() || IsAllocatedOrReserved(before_.status.state)) return false;
    if (writer != WriterRole::kUnknown) return writer == WriterRole::kController;
    const Json set = builder_.state.Find(model::kGameServerSets,
                                         {key().ns, ValueOf(before_.labels, model::kSetLabel)});
    const auto is_live_sibling = [this](const auto& entry) {
      const auto owner = kube::ControllerOf(entry.second, model::kGameServerSets);
      return owner && owner->uid == before_.set_uid && !ServerOf(entry.second).Ended();
    };
    const bool surplus =
        set == nullptr ||
        At(set, {"spec", "replicas"}) <
            std::ranges::count_if(builder_.state.All(model::kGameServers), is_live_sibling);
    if (surplus)
      builder_.capture.caveats.NoteGuess(
          "that the old controller, and no game or user, ended an idle server");
    return surplus;
  }

  bool AllocatedItself(const model::GameServer& after) const {
    const WriterRole writer = builder_.WriterOf(
        change_, after.status.state != before_.status.state
                     ? Strings{"status", "state"}
                     : Strings{"metadata", "annotations", model::kLastAllocatedAnnotation});
    if (writer == WriterRole::kUnknown)
      builder_.capture.caveats.NoteGuess("that a matchmaker, and not its game, allocated a server");
    return writer == WriterRole::kSidecar || before_.status.state < GameServerState::kReady ||
           before_.status.state == GameServerState::kReserved;
  }

  /// A `pick` for the replayed server that represents this one. Unless `exact_only`, it falls back
  /// to another server of the same Fleet or set, preferably one that represents no other.
  Json PickServer(bool exact_only, const Strings& states) const {
    Json pick = {{"selector", fmt::format("{}={}", kCapturedNameLabel, key().name)}};
    if (key().ns != "default") pick["namespace"] = key().ns;
    if (!states.empty()) pick["state"] = states.size() == 1 ? Json(states[0]) : Json(states);
    if (exact_only) {
      pick["within"] = "0s";
    } else if (HasReplayedOwner()) {
      const std::string same_owner =
          fmt::format("{}={}", owner_label_, before_.labels.at(owner_label_));
      pick["selector"] = Json::array(
          {pick["selector"], fmt::format("{},!{}", same_owner, kCapturedNameLabel), same_owner});
    }
    return pick;
  }

  Json PickIdleServer() const {
    return PickServer(false, before_.status.state == GameServerState::kReady
                                 ? Strings{"Ready"}
                                 : Strings{"Scheduled", "RequestReady", "Ready"});
  }

  void Add(const char* verb, Json body, Json pick) {
    if (key().ns != "default") body["namespace"] = key().ns;
    Json step = {{verb, std::move(body)}};
    if (HasReplayedOwner()) step["pick"] = std::move(pick);
    builder_.Add(change_.at, std::move(step));
  }

  /// Adds a step that ends the server.
  void AddFinalStep(const char* verb, Json body) {
    Add(verb, std::move(body),
        IsAllocatedOrReserved(before_.status.state) ? PickServer(true, {}) : PickIdleServer());
  }

  /// Adds a step that later steps depend on, so it first labels one replayed server as this one.
  void AddStepOnLabelledServer(const char* verb, Json body) {
    if (HasReplayedOwner() && !IsAllocatedOrReserved(before_.status.state) && !labelled_) {
      labelled_ = true;
      Json label_patch = RefTo(model::kGameServers, TargetKey());
      label_patch["merge"]["metadata"]["labels"][kCapturedNameLabel] = key().name;
      Add("patch", std::move(label_patch), PickIdleServer());
    }
    if (body.contains("merge")) body.Merge(RefTo(model::kGameServers, TargetKey()));
    Add(verb, std::move(body), PickServer(true, {}));
  }

  void AddSdkCall(const char* call, Json arguments = {}) {
    Json body = {{"server", TargetKey().name}, {"call", call}};
    if (!arguments.is_null()) body["args"] = std::move(arguments);
    AddStepOnLabelledServer("sdk", std::move(body));
  }

  void AddAllocateStep(Json metadata) {
    const bool reallocation = before_.status.state == GameServerState::kAllocated;
    Json selectors = Json::array({{{"matchLabels", {{kCapturedNameLabel, key().name}}}}});
    if (reallocation) {
      selectors[0]["gameServerState"] = "Allocated";
    } else if (HasReplayedOwner()) {
      Json same_owner = {{"matchLabels", {{owner_label_, before_.labels.at(owner_label_)}}}};
      selectors.push_back(same_owner);
      selectors[1]["matchExpressions"][0] = {{"key", kCapturedNameLabel},
                                             {"operator", "DoesNotExist"}};
      selectors.push_back(std::move(same_owner));
    }
    metadata["labels"][kCapturedNameLabel] = key().name;
    labelled_ = true;

    Json step = {
        {"allocate",
         {{"spec", {{"selectors", std::move(selectors)}, {"metadata", std::move(metadata)}}}}}};
    if (key().ns != "default") step["allocate"]["namespace"] = key().ns;
    // The replayed server may become Ready a moment later than the captured one did.
    if (!reallocation) step["pick"] = PickServer(false, {"Ready"});
    builder_.Add(change_.at, std::move(step));
  }

  /// Adds SDK calls for the labels and annotations that the game set, and returns all other edits.
  Json AddMetadataCalls(const model::GameServer& after) {
    const bool with_allocation = after.status.state == GameServerState::kAllocated &&
                                 before_.status.state != GameServerState::kAllocated;
    Json edits = Json::object();
    for (const bool labels : {true, false}) {
      const char* map = labels ? "labels" : "annotations";
      const Json patch = kube::MergePatchBetween(labels ? before_.labels : before_.annotations,
                                                 labels ? after.labels : after.annotations);
      for (const auto& [name, value] : patch.members()) {
        if (name.starts_with(kSdkPrefix) && name != model::kVersionAnnotation &&
            value.is_string()) {
          AddSdkCall(labels ? "set-label" : "set-annotation",
                     {{"key", name.substr(kSdkPrefix.size())}, {"value", value}});
        } else if (IsUsersEdit(map, name, value, with_allocation)) {
          edits[map][name] = value;
        }
      }
    }
    return edits;
  }

  bool IsUsersEdit(const char* map, const std::string& name, const Json& value,
                   bool with_allocation) {
    if (IsControllerKey(name) || name == kube::kLastAppliedAnnotation) return false;
    if (with_allocation) return value.is_string();
    return builder_.WriterOf(change_, {"metadata", map, name}) != WriterRole::kController;
  }

  void AddCounterAndListCalls(const model::GameServer& after) {
    for (const auto& [name, counter] : after.status.counters) {
      const auto old = before_.status.counters.find(name);
      if (old != before_.status.counters.end() && old->second != counter)
        AddSdkCall("update-counter",
                   {{"name", name}, {"count", counter.count}, {"capacity", counter.capacity}});
    }
    for (const auto& [name, list] : after.status.lists) {
      if (const auto old = before_.status.lists.find(name); old != before_.status.lists.end())
        AddListCalls(name, old->second, list);
    }
    if (before_.status.players && before_.status.players != after.status.players)
      builder_.capture.caveats.Skip("changes to the players of the alpha API");
  }

  void AddListCalls(const std::string& name, const model::ListState& before,
                    const model::ListState& after) {
    for (const std::string& value : before.values) {
      if (std::ranges::count(after.values, value) == 0)
        AddSdkCall("remove-list-value", {{"name", name}, {"value", value}});
    }
    if (before.capacity != after.capacity)
      AddSdkCall("update-list", {{"name", name}, {"capacity", after.capacity}});
    for (const std::string& value : after.values) {
      if (std::ranges::count(before.values, value) == 0)
        AddSdkCall("add-list-value", {{"name", name}, {"value", value}});
    }
  }

  void AddStateChangeStep(const model::GameServer& after) {
    const GameServerState state = after.status.state;
    if (state == GameServerState::kReserved) {
      const Duration left = after.status.reserved_until.value_or(change_.at) - change_.at;
      AddSdkCall(
          "reserve",
          {{"seconds", std::max<std::int64_t>(std::chrono::ceil<std::chrono::seconds>(left).count(),
                                              after.status.reserved_until ? 1 : 0)}});
    } else if ((state == GameServerState::kRequestReady || state == GameServerState::kReady) &&
               IsAllocatedOrReserved(before_.status.state)) {
      const bool expired = before_.status.state == GameServerState::kReserved &&
                           before_.status.reserved_until.value_or(Time::max()) <= change_.at + 1s;
      if (!expired) AddSdkCall("ready");
    } else if (state == GameServerState::kShutdown) {
      const std::string end_reason = ValueOf(after.annotations, model::kEndReasonAnnotation);
      const bool scaled_down = end_reason.empty()
                                   ? WasScaledDown(builder_.WriterOf(change_, {"status", "state"}))
                                   : end_reason == model::kScaledDownReason && HasReplayedOwner();
      if (scaled_down) return;
      AddFinalStep("sdk", {{"server", TargetKey().name}, {"call", "shutdown"}});
    } else if (state == GameServerState::kUnhealthy) {
      const bool pod_was_deleted = builder_.servers_with_deleted_pod.erase(key()) > 0;
      if (pod_was_deleted || HasLostItsNode()) return;
      builder_.capture.caveats.NoteGuess("that a server turned Unhealthy because its game crashed");
      AddFinalStep("fault", {{"crash", "game/" + TargetKey().name}});
    }
  }

  StepBuilder& builder_;
  const CapturedChange& change_;
  model::GameServer before_;
  std::string owner_label_;
  bool labelled_ = false;
};

}  // namespace

void AddServerSteps(StepBuilder& builder, const CapturedChange& change) {
  if (change.after == nullptr)
    return ServerStepBuilder(builder, change, change.before).AddDeletionStep();
  if (change.before != nullptr)
    return ServerStepBuilder(builder, change, change.before).AddUpdateSteps();

  builder.servers_with_deleted_pod.erase(change.key);
  if (OwnerLabelOf(builder.capture, ServerOf(change.after)).empty()) {
    Json manifest = builder.WithoutUnknownFields(change.resource,
                                                 ManifestForApply(change.resource, change.after));
    manifest["metadata"]["labels"][kCapturedNameLabel] = change.key.name;
    builder.Add(change.at, {{"apply", std::move(manifest)}});
  }
  // After a gap in the capture, a server may already be past Ready when it is first seen.
  if (ServerOf(change.after).status.state <= GameServerState::kReady) return;
  Json ready = change.after;
  ready["status"]["state"] = NameOf(GameServerState::kReady);
  ServerStepBuilder(builder, change, ready).AddUpdateSteps();
}

void AddGamePodSteps(StepBuilder& builder, const CapturedChange& change) {
  const Json server = builder.state.Find(model::kGameServers, change.key);
  if (change.after == nullptr && server != nullptr && change.writer != WriterRole::kController)
    ServerStepBuilder(builder, change, server).AddPodDeletionStep();
}

}  // namespace scrim::scenarios
