#include "scenarios/engine/guesses.h"

#include "gameserver/pod.h"

namespace scrim::scenarios {
namespace {

Json GuessNode(const model::GameServer& server) {
  Json node = kube::NewObject(kube::kNodes, {.name = server.status.node});
  node["metadata"]["uid"] = "guessed-node-" + server.status.node;
  Json& addresses = node["status"]["addresses"];
  for (const auto& [type, address] : server.status.addresses) {
    if (type != model::kPodAddress) addresses.push_back({{"type", type}, {"address", address}});
  }
  if (addresses.empty())
    addresses.push_back({{"type", "ExternalDNS"}, {"address", server.status.address}});
  return node;
}

Result<Json> GuessPod(const model::GameServer& server, gameserver::Settings settings) {
  const std::string ready_id = ValueOf(server.annotations, model::kReadyContainerAnnotation);
  if (!ready_id.empty()) settings.gates.sidecar_containers = false;  // Only then is it noted.
  ASSIGN_OR_RETURN(Json pod, gameserver::BuildPod(server, settings, gameserver::CloudProduct()));
  pod["metadata"]["uid"] = "guessed-pod-" + server.meta.uid;
  if (server.status.node.empty()) return pod;
  pod["spec"]["nodeName"] = server.status.node;
  Json& status = pod["status"];
  status["phase"] = "Running";
  status["conditions"][0] = {{"type", "Ready"}, {"status", "True"}};
  for (const auto& [type, address] : server.status.addresses) {
    if (type == model::kPodAddress) status["podIPs"].push_back({{"ip", address}});
  }
  status["containerStatuses"][0] = {{"name", server.spec.container}, {"containerID", ready_id}};
  status["containerStatuses"][0]["state"]["running"] = Json::object();
  return pod;
}

}  // namespace

std::vector<Json> GuessWhatIsMissing(const Json& object, const fakes::ObjectStore& store,
                                     const gameserver::Settings& settings) {
  std::vector<Json> guesses;
  auto server = Decode(object, model::ReadGameServer);
  if (!server || server->Ended() || server->DevAddress() ||
      server->status.state < model::State::kStarting)
    return guesses;
  const std::string& node = server->status.node;
  if (!node.empty() && store.Find(kube::kNodes, {.name = node}) == nullptr)
    guesses.push_back(GuessNode(*server));
  if (store.Find(kube::kPods, server->meta.key) != nullptr) return guesses;
  server->spec.pod_template = std::make_shared<const Json>(At(object, {"spec", "template"}));
  if (Result<Json> pod = GuessPod(*server, settings)) guesses.push_back(std::move(*pod));
  return guesses;
}

}  // namespace scrim::scenarios
