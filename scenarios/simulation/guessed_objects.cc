#include "scenarios/simulation/guessed_objects.h"

#include "fakes/cluster/runnable_pod.h"
#include "gameserver/pod.h"

namespace scrim::scenarios {
namespace {

Json GuessNode(const model::GameServer& server) {
  Json node = kube::NewObject(kube::kNodes, {.name = server.status.node});
  node["metadata"]["uid"] = "guessed-node-" + server.status.node;
  fakes::AddKubeletLabels(node);
  Json& addresses = node["status"]["addresses"];
  for (const auto& [type, address] : server.status.addresses) {
    if (type != model::kPodAddress) addresses.push_back({{"type", type}, {"address", address}});
  }
  if (addresses.empty())
    addresses.push_back({{"type", "ExternalDNS"}, {"address", server.status.address}});
  return node;
}

Result<Json> GuessPod(const model::GameServer& server, gameserver::GameServerSettings settings) {
  const std::string ready_container_id =
      ValueOf(server.annotations, model::kReadyContainerAnnotation);
  // The annotation is only written when the sidecar is an ordinary container.
  if (!ready_container_id.empty()) settings.gates.sidecar_containers = false;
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
  status["containerStatuses"][0] = {{"name", server.spec.container},
                                    {"containerID", ready_container_id}};
  status["containerStatuses"][0]["state"]["running"] = Json::object();
  return pod;
}

std::vector<fakes::ConfigReference> ReadAllReferences(const Field& pod_spec) {
  std::vector<fakes::ConfigReference> references = fakes::ReadVolumeReferences(pod_spec);
  for (const Field& container : fakes::AllContainersOf(pod_spec))
    std::ranges::copy(fakes::ReadVariableReferences(container), std::back_inserter(references));
  return references;
}

}  // namespace

std::vector<Json> GuessMissingNodeAndPod(const Json& object, const fakes::ObjectStore& store,
                                         const gameserver::GameServerSettings& settings) {
  std::vector<Json> guessed_objects;
  auto server = Decode(object, model::ReadGameServer);
  if (!server || server->Ended() || server->DevAddress() ||
      server->status.state < model::GameServerState::kStarting)
    return guessed_objects;
  const std::string& node = server->status.node;
  if (!node.empty() && store.Find(kube::kNodes, {.name = node}) == nullptr)
    guessed_objects.push_back(GuessNode(*server));
  if (store.Find(kube::kPods, server->meta.key) != nullptr) return guessed_objects;
  server->spec.pod_template = At(object, {"spec", "template"});
  if (Result<Json> pod = GuessPod(*server, settings)) guessed_objects.push_back(std::move(*pod));
  return guessed_objects;
}

std::vector<Json> GuessReferencedObjects(const std::vector<Json>& objects,
                                         const std::string& sidecar_account) {
  std::map<std::string, Json> guesses;  // By uid.
  for (const Json& object : objects) {
    const Json& spec = fakes::PodSpecOf(object);
    if (spec.is_null()) continue;
    const auto guess = [&](const kube::Resource& resource, const std::string& name) -> Json& {
      const kube::Key key{resource.namespaced ? kube::KeyOf(object).ns : "", name};
      const std::string uid = fmt::format("guessed-{}-{}", resource.plural, key.ToString());
      Json& entry = guesses.try_emplace(uid, kube::NewObject(resource, key)).first->second;
      entry["metadata"]["uid"] = uid;
      return entry;
    };
    for (const fakes::ConfigReference& reference : DecodeOrDefault(spec, ReadAllReferences)) {
      Json& source = guess(*reference.resource, reference.name);
      if (!reference.key.empty()) source["data"][reference.key] = "";
    }
    if (const std::string account = fakes::ServiceAccountOf(spec);
        account != "default" && account != sidecar_account)
      guess(kube::kServiceAccounts, account);
    if (const std::string& name = spec["runtimeClassName"].text(); !name.empty())
      guess(kube::kRuntimeClasses, name)["handler"] = "guessed";
    if (const std::string& name = spec["priorityClassName"].text();
        !name.empty() && !fakes::SystemPriorityOf(name)) {
      Json& value = guess(kube::kPriorityClasses, name)["value"];
      value = spec["priority"].number_or(value.number_or(0));
    }
  }
  const auto values = std::views::values(guesses);
  return {values.begin(), values.end()};
}

std::string DescribeReferencedObject(const Json& guess) {
  return fmt::format("the {} {}, which Pods refer to", guess["kind"].text(),
                     kube::KeyOf(guess).ToString());
}

}  // namespace scrim::scenarios
