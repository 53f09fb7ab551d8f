#include "gameserver/pod.h"

namespace scrim::gameserver {
namespace {

constexpr const char* kJournalVolume = "scrim-journal";
constexpr const char* kJournalFolder = "/var/run/scrim";
constexpr const char* kGrpcPortVariable = "AGONES_SDK_GRPC_PORT";
constexpr const char* kHttpPortVariable = "AGONES_SDK_HTTP_PORT";

Json EnvVar(const char* name, const std::string& value) {
  return {{"name", name}, {"value", value}};
}

Json SidecarProbe(const char* path, int delay_seconds, int period_seconds) {
  return {{"httpGet", {{"path", path}, {"port", model::kSidecarHealthPort}}},
          {"initialDelaySeconds", delay_seconds},
          {"periodSeconds", period_seconds}};
}

std::vector<Json*> ContainersOf(Json& spec) {
  std::vector<Json*> containers;
  for (const char* list : {"containers", "initContainers"}) {
    if (!spec.contains(list)) continue;
    for (Json& container : spec[list].mutable_elements()) containers.push_back(&container);
  }
  return containers;
}

Result<Json*> ContainerNamed(Json& spec, const std::string& name) {
  for (Json* container : ContainersOf(spec)) {
    if (StringAt(*container, {"name"}) == name) return container;
  }
  return Fail("the template has no container {}", Quote(name));
}

Json PodFromTemplate(const model::GameServer& server) {
  const kube::Key& key = server.meta.key;
  Json pod = kube::NewObject(kube::kPods, key);
  Json& metadata = pod["metadata"];
  for (const char* field : {"labels", "annotations", "finalizers", "ownerReferences"}) {
    if (const Json& given = At(server.spec.pod_template, {"metadata", field}); !given.is_null())
      metadata[field] = given;
  }
  metadata["labels"][model::kRoleLabel] = model::kGameServerRole;
  metadata["labels"][model::kGameServerLabel] = key.name;
  metadata["annotations"][model::kContainerAnnotation] = server.spec.container;
  metadata["annotations"][model::kVersionAnnotation] = Version();
  metadata["ownerReferences"].push_back(kube::OwnerReference(model::kGameServers, server.meta));

  pod["spec"] = At(server.spec.pod_template, {"spec"});
  std::string hostname = key.name;
  std::ranges::replace(hostname, '.', '-');
  if (StringAt(pod, {"spec", "hostname"}).empty()) pod["spec"]["hostname"] = hostname;
  return pod;
}

Result<void> AddPorts(const model::GameServerSpec& spec, Json& pod) {
  Json passthrough;
  for (const model::GamePort& port : spec.ports) {
    if (port.policy == model::PortPolicy::kNone && port.container_port == 0) continue;
    ASSIGN_OR_RETURN(Json * container, ContainerNamed(pod["spec"], port.container));
    Json& ports = (*container)["ports"];
    if (port.policy == model::PortPolicy::kPassthrough)
      passthrough[port.container].push_back(ports.size());
    Json entry = {{"protocol", model::kPortProtocolNames[static_cast<std::size_t>(port.protocol)]}};
    if (port.container_port != 0) entry["containerPort"] = port.container_port;
    if (port.policy != model::PortPolicy::kNone && port.host_port != 0)
      entry["hostPort"] = port.host_port;
    ports.push_back(std::move(entry));
  }
  if (!passthrough.is_null())
    pod["metadata"]["annotations"][model::kPassthroughAnnotation] = Dump(passthrough);
  return {};
}

void SetSdkPortVariables(const model::SdkServer& sdk, Json& spec) {
  for (Json* container : ContainersOf(spec)) {
    Json variables = Json::array();
    for (const Json& variable : At(*container, {"env"}).elements()) {
      const std::string& name = StringAt(variable, {"name"});
      if (name != kGrpcPortVariable && name != kHttpPortVariable) variables.push_back(variable);
    }
    variables.push_back(EnvVar(kGrpcPortVariable, std::to_string(sdk.grpc_port)));
    variables.push_back(EnvVar(kHttpPortVariable, std::to_string(sdk.http_port)));
    (*container)["env"] = std::move(variables);
  }
}

void AddGameProbe(const model::Health& health, Json& game) {
  if (health.disabled || !At(game, {"livenessProbe"}).is_null()) return;
  game["livenessProbe"] =
      SidecarProbe("/gshealthz", health.initial_delay_seconds, health.period_seconds);
  game["livenessProbe"]["failureThreshold"] = health.failure_threshold;
}

// The token can change any GameServer in the namespace, so an empty volume hides it from the game.
void UseSidecarAccount(const std::string& account, Json& spec, Json& game) {
  spec["serviceAccountName"] = account;
  spec["volumes"].push_back({{"name", "empty"}, {"emptyDir", Json::object()}});
  game["volumeMounts"].push_back({{"name", "empty"},
                                  {"mountPath", "/var/run/secrets/kubernetes.io/serviceaccount"},
                                  {"readOnly", true}});
}

Json SidecarContainer(const model::GameServer& server, const GameServerSettings& settings) {
  const SidecarSettings& sidecar = settings.sidecar;
  const model::SdkServer& sdk = server.spec.sdk_server;
  Json own_namespace = {{"name", "POD_NAMESPACE"}};
  own_namespace["valueFrom"]["fieldRef"]["fieldPath"] = "metadata.namespace";
  Json container = {
      {"name", model::kSidecarContainer},
      {"image", sidecar.image},
      {"args", Json::array({fmt::format("--grpc-port={}", sdk.grpc_port),
                            fmt::format("--http-port={}", sdk.http_port)})},
      {"env", Json::array({EnvVar("GAMESERVER_NAME", server.meta.key.name), own_namespace,
                           EnvVar("FEATURE_GATES", settings.gates.ToString()),
                           EnvVar("LOG_LEVEL", sdk.log_level),
                           EnvVar("REQUEST_RATE_LIMIT", FormatDuration(sidecar.batch_period)),
                           EnvVar("JOURNAL_FOLDER", kJournalFolder)})},
      {"volumeMounts", Json::array({{{"name", kJournalVolume}, {"mountPath", kJournalFolder}}})},
      {"livenessProbe", SidecarProbe("/healthz", 3, 3)},
      {"securityContext",
       {{"allowPrivilegeEscalation", false}, {"runAsNonRoot", true}, {"runAsUser", sidecar.user}}}};
  container["securityContext"]["capabilities"]["drop"] = Json::array({"ALL"});
  container["securityContext"]["seccompProfile"]["type"] = "RuntimeDefault";
  if (!sidecar.requests.empty()) container["resources"]["requests"] = sidecar.requests;
  if (!sidecar.limits.empty()) container["resources"]["limits"] = sidecar.limits;
  if (sidecar.always_pull) container["imagePullPolicy"] = "Always";
  return container;
}

void AddSidecar(Json container, bool native, Json& spec) {
  if (native) container["restartPolicy"] = "Always";
  if (native && StringAt(spec, {"restartPolicy"}).empty()) spec["restartPolicy"] = "Never";
  // In memory, since a volume on disk would keep the cluster autoscaler from removing the node.
  spec["volumes"].push_back({{"name", kJournalVolume}, {"emptyDir", {{"medium", "Memory"}}}});
  Json& list = spec[native ? "initContainers" : "containers"];
  Json::Elements& containers = list.mutable_list();
  containers.insert(containers.begin(), std::move(container));
}

void PreferNodesWithGames(Json& spec) {
  Json term = {{"weight", 100}};
  term["podAffinityTerm"]["topologyKey"] = "kubernetes.io/hostname";
  term["podAffinityTerm"]["labelSelector"]["matchLabels"][model::kRoleLabel] =
      model::kGameServerRole;
  spec["affinity"]["podAffinity"]["preferredDuringSchedulingIgnoredDuringExecution"].push_back(
      std::move(term));
}

Result<Json> AssemblePod(const model::GameServer& server, const GameServerSettings& settings,
                         const CloudProduct& product) {
  Json pod = PodFromTemplate(server);
  RETURN_IF_ERROR(AddPorts(server.spec, pod));
  Json& spec = pod["spec"];
  SetSdkPortVariables(server.spec.sdk_server, spec);
  ASSIGN_OR_RETURN(Json * game, ContainerNamed(spec, server.spec.container));
  AddGameProbe(server.spec.health.WithDefaults(), *game);
  if (StringAt(spec, {"serviceAccountName"}).empty())
    UseSidecarAccount(settings.sidecar.service_account, spec, *game);
  AddSidecar(SidecarContainer(server, settings), settings.gates.sidecar_containers, spec);
  if (server.spec.scheduling == model::Scheduling::kPacked) PreferNodesWithGames(spec);
  product.MutatePod(server.spec, pod);
  product.SetEviction(server.eviction, pod);
  return pod;
}

}  // namespace

Result<Json> BuildPod(const model::GameServer& server, const GameServerSettings& settings,
                      const CloudProduct& product) {
  try {
    return AssemblePod(server, settings, product);
  } catch (const Json::TypeError& error) {
    return Fail("a field of the template has the wrong type: {}", error.what());
  }
}

}  // namespace scrim::gameserver
