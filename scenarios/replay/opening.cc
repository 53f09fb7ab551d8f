#include "scenarios/replay/opening.h"

#include <algorithm>

#include "kube/meta.h"
#include "model/agones_keys.h"
#include "model/fleet.h"
#include "model/game_server.h"
#include "scenarios/replay/retelling.h"

namespace scrim::scenarios {
namespace {

/// A game that has not called Ready by then is taken to be stuck.
constexpr Duration kLongestStart = 1min;

std::string ImageOf(const Json& server) {
  const std::string& name = StringAt(server, {"spec", "container"});
  for (const Json& container : At(server, {"spec", "template", "spec", "containers"})) {
    if (name.empty() || name == StringAt(container, {"name"}))
      return StringAt(container, {"image"});
  }
  return "";
}

/// The images of a set's servers tell whether it has its Fleet's template.
Json GuessSet(const Json& fleet, const std::vector<kube::ObjectPtr>& servers,
              bool& current_is_taken) {
  const Json& server = *servers[0];
  const kube::Owner owner = *kube::ControllerOf(server, model::kGameServerSets);
  Json set = kube::NewObject(model::kGameServerSets, {kube::KeyOf(fleet).ns, owner.name});
  set["metadata"]["uid"] = owner.uid;
  set["metadata"]["labels"][model::kFleetLabel] = kube::KeyOf(fleet).name;
  set["metadata"]["ownerReferences"][0] =
      kube::OwnerReference(model::kFleets, {kube::KeyOf(fleet), kube::UidOf(fleet)});
  const Json& blueprint = At(fleet, {"spec", "template"});
  const bool current =
      ImageOf(blueprint) == ImageOf(server) && !std::exchange(current_is_taken, true);
  set["spec"] = {
      {"replicas", servers.size()},
      {"template",
       current ? blueprint : Json{{"spec", ForApplying(model::kGameServers, server)["spec"]}}}};
  return set;
}

}  // namespace

bool IsNeeded(const Capture& capture, const kube::Resource& resource, const Json& object) {
  if (resource.Is(kube::kEndpoints)) return !capture.Covers(kube::kEndpointSlices);
  const bool has_endpoints =
      capture.Covers(kube::kEndpointSlices) || capture.Covers(kube::kEndpoints);
  if (resource.Is(kube::kDeployments)) return !has_endpoints && !capture.Covers(kube::kPods);
  if (!resource.Is(kube::kPods)) return true;
  const bool of_game =
      StringAt(object, {"metadata", "labels", model::kRoleLabel}) == model::kGameServerRole;
  return of_game ? capture.Covers(model::kGameServers) : !has_endpoints;
}

void GuessSets(History& history, Capture& capture) {
  FieldState first;
  for (const auto& [resource, object] : history.first)
    first.Set(resource, kube::KeyOf(*object), object);

  std::map<kube::Key, std::map<std::string, std::vector<kube::ObjectPtr>>>
      strays;  // By Fleet and set.
  for (const auto& [key, server] : first.All(model::kGameServers)) {
    const auto set = kube::ControllerOf(*server, model::kGameServerSets);
    const kube::Key fleet{key.ns, StringAt(*server, {"metadata", "labels", model::kFleetLabel})};
    if (set && first.Find(model::kFleets, fleet) != nullptr &&
        first.Find(model::kGameServerSets, {key.ns, set->name}) == nullptr)
      strays[fleet][set->name].push_back(server);
  }
  for (const auto& [fleet, sets] : strays) {
    bool current_is_taken = false;
    for (const auto& [name, servers] : sets) {
      capture.remarks.Guess(
          fmt::format("the GameServerSets of Fleet {}, from its servers", fleet.ToString()));
      history.first.emplace_back(model::kGameServerSets, std::make_shared<const Json>(GuessSet(
                                                             *first.Find(model::kFleets, fleet),
                                                             servers, current_is_taken)));
    }
  }
}

namespace {

/// How the games of one image started.
struct Starts {
  std::optional<Duration> quickest;
  bool was_ready = false;
  bool was_stuck = false;
};

std::map<std::string, Starts> StartsByImage(const History& history) {
  std::map<std::string, Starts> records;
  std::map<kube::Key, std::pair<std::string, Time>> starting;  // The image, and since when.
  const auto see = [&](const kube::Key& key, const kube::ObjectPtr& object, Time at) {
    using model::State;
    const auto server = Decode(object != nullptr ? *object : Json(), model::ReadGameServer)
                            .value_or(model::GameServer());
    const State state = server.status.state;
    if (state == State::kScheduled) {
      starting.try_emplace(key, ImageOf(*object),
                           at == history.start ? server.created.value_or(at) : at);
      return;
    }
    const bool ready = state >= State::kRequestReady && !IsFinal(state);
    if (ready) records[ImageOf(*object)].was_ready = true;
    const auto start = starting.extract(key);
    if (!start) return;
    Starts& record = records[start.mapped().first];
    const Duration took = at - start.mapped().second;
    if (ready) record.quickest = std::min(took, record.quickest.value_or(took));
    record.was_stuck = record.was_stuck || took > kLongestStart;
  };

  for (const auto& [resource, object] : history.first) {
    if (resource.Is(model::kGameServers)) see(kube::KeyOf(*object), object, history.start);
  }
  for (const FieldChange& change : history.changes) {
    if (change.resource.Is(model::kGameServers)) see(change.key, change.after, change.at);
  }
  while (!starting.empty()) see(kube::Key(starting.begin()->first), nullptr, history.end);
  return records;
}

}  // namespace

Json GuessGames(const History& history, Remarks& remarks) {
  Json games = Json::array();
  for (const auto& [image, record] : StartsByImage(history)) {
    if (!record.quickest && (record.was_ready || !record.was_stuck)) continue;
    // A sidecar holds a call for half a second.
    const std::string after = record.quickest
                                  ? FormatDuration(std::chrono::floor<std::chrono::milliseconds>(
                                        std::max<Duration>(*record.quickest - 500ms, 0s)))
                                  : "never";
    games.push_back({{"image", image}, {"readyAfter", after}});
    remarks.Guess(fmt::format("that games of {} {}", Quote(image),
                              record.quickest ? "call Ready after " + after : "never call Ready"));
  }
  return games;
}

Strings GuessFlags(const History& history, const Capture& capture, Strings given) {
  const auto lacks = [&given](std::string_view flag) {
    return std::ranges::none_of(given,
                                [&](const std::string& other) { return other.starts_with(flag); });
  };
  std::set<std::string> namespaces;
  for (const auto& [resource, object] : history.first) {
    if (resource.Is(kube::kServices)) namespaces.insert(kube::KeyOf(*object).ns);
  }
  for (const FieldChange& change : history.changes) {
    if (change.resource.Is(kube::kServices)) namespaces.insert(change.key.ns);
  }

  if (lacks("--gateway-namespace") && !namespaces.empty()) {
    given.push_back("--gateway-namespace=" +
                    (namespaces.contains("default") ? "default" : *namespaces.begin()));
    if (namespaces.size() > 1) given.emplace_back("--gateway-namespace=*");
  }
  if (lacks("--endpoints-source") && capture.Covers(kube::kEndpoints) &&
      !capture.Covers(kube::kEndpointSlices))
    given.emplace_back("--endpoints-source=endpoints");
  return given;
}

}  // namespace scrim::scenarios
