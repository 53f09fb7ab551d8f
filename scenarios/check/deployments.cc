#include "scenarios/check/deployments.h"

#include "model/crds.h"

namespace scrim::scenarios {
namespace {

/// For each part of a Deployment: the keys that are `read` elsewhere or only identify it as
/// Agones's, those that Scrim's own settings have `replaced`, and the `defaults` that the API
/// server fills in. Any other key is not carried over.
const Json& KnownKeys() {
  static const Json known = model::ParseBuiltInYaml(R"(
deployment:
  read: [replicas, selector, template]
  replaced: [strategy]
  defaults: {progressDeadlineSeconds: 600, revisionHistoryLimit: 10}
labels:
  read: [agones.dev/role, app, heritage, release]
annotations:
  read: [kubectl.kubernetes.io/restartedAt, revision/tls-cert]
  replaced: [cluster-autoscaler.kubernetes.io/safe-to-evict]
pod:
  read: [affinity, containers, hostNetwork, nodeSelector, priorityClassName, serviceAccount,
         tolerations, volumes]
  replaced: [securityContext, serviceAccountName, terminationGracePeriodSeconds,
             topologySpreadConstraints]
  defaults: {dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler,
             securityContext: {}, terminationGracePeriodSeconds: 30}
affinity:
  read: [nodeAffinity]
volumes:
  replaced: [certs, logs]
container:
  read: [env, image, name, volumeMounts]
  replaced: [imagePullPolicy, livenessProbe, ports, readinessProbe, resources, securityContext]
  defaults: {resources: {}, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}
variables:
  read: [ADDITIONAL_PORT_RANGES, ALWAYS_PULL_SIDECAR, CLOUD_PRODUCT, CONTAINER_NAME, FEATURE_GATES,
         MAX_PORT, MIN_PORT, POD_NAME, POD_NAMESPACE, SDK_SERVICE_ACCOUNT, SIDECAR_CPU_LIMIT,
         SIDECAR_CPU_REQUEST, SIDECAR_MEMORY_LIMIT, SIDECAR_MEMORY_REQUEST,
         SIDECAR_REQUESTS_RATE_LIMIT, SIDECAR_RUN_AS_USER]
  replaced: [ALLOCATION_BATCH_WAIT_TIME, API_SERVER_QPS, API_SERVER_QPS_BURST, GCP_PROJECT_ID,
             HTTP_PORT, LEADER_ELECTION, LOG_DIR, LOG_LEVEL, LOG_SIZE_LIMIT_MB,
             MAX_CREATION_PARALLELISM, MAX_DELETION_PARALLELISM, MAX_GAME_SERVER_CREATIONS_PER_BATCH,
             MAX_GAME_SERVER_DELETIONS_PER_BATCH, MAX_POD_PENDING_COUNT, NUM_WORKERS,
             PROMETHEUS_EXPORTER, READINESS_SHUTDOWN_DURATION, SIDECAR_IMAGE, STACKDRIVER_EXPORTER,
             STACKDRIVER_LABELS, WEBHOOK_PORT]
)");
  return known;
}

void Classify(const char* part, const std::string& key, const Json& value,
              const std::string& prefix, DeploymentSettings& settings) {
  const auto is_in = [&](const char* list) {
    const Json& keys = At(KnownKeys(), {part, list});
    return std::ranges::count(keys.elements(), key) > 0;
  };
  if (is_in("read") || At(KnownKeys(), {part, "defaults", key}) == value) return;
  Strings& names = is_in("replaced") ? settings.replaced : settings.dropped;
  names.push_back(prefix + key);
}

void ClassifyKeys(const char* part, const Json& map, const std::string& prefix,
                  DeploymentSettings& settings) {
  for (const auto& [key, value] : map.members()) Classify(part, key, value, prefix, settings);
}

void ReadContainer(const Field& container, DeploymentSettings& settings) {
  ClassifyKeys("container", container.json(), "", settings);
  for (const Field& port : container["ports"].Items())
    settings.ports.push_back(port["containerPort"].Int());
  for (const Field& variable : container["env"].Items()) {
    const std::string name = variable["name"].String();
    settings.variables[name] = variable["value"].String();
    if (variable["valueFrom"].present() && !name.starts_with("POD_")) {
      settings.dropped.push_back(name + ", whose value is not in the Deployment,");
    } else {
      Classify("variables", name, variable.json(), "", settings);
    }
  }
}

void ReadPod(const Field& pod, DeploymentSettings& settings) {
  const Field spec = pod["spec"];
  for (const char* key : {"nodeSelector", "priorityClassName", "tolerations"}) {
    if (spec[key].present()) settings.placement[key] = spec[key].json();
  }
  if (const Field nodes = spec["affinity"]["nodeAffinity"]; nodes.present())
    settings.placement["nodeAffinity"] = nodes.json();
  for (const auto& [key, value] : pod["metadata"]["annotations"].Map()) {
    if (key.starts_with("prometheus.io/")) {
      settings.placement["podAnnotations"][key] = value;
    } else {
      Classify("annotations", key, value, "the annotation ", settings);
    }
  }
  ClassifyKeys("labels", pod["metadata"]["labels"].Map(), "the label ", settings);
  ClassifyKeys("affinity", spec["affinity"].json(), "affinity.", settings);
  for (const Field& volume : spec["volumes"].Items())
    Classify("volumes", volume["name"].String(), volume.json(), "the volume ", settings);

  settings.host_network = spec["hostNetwork"].Bool();
  Json rest = spec.json();
  if (settings.host_network && spec["dnsPolicy"].String() == "ClusterFirstWithHostNet")
    rest.erase("dnsPolicy");
  ClassifyKeys("pod", rest, "", settings);

  const std::vector<Field> containers = spec["containers"].Items();
  for (const Field& container : containers) {
    if (&container == &containers.front()) {
      ReadContainer(container, settings);
    } else {
      settings.dropped.push_back("the container " + container["name"].String());
    }
  }
}

}  // namespace

DeploymentSettings ReadDeploymentSettings(const Field& deployment) {
  DeploymentSettings settings{.replicas = deployment["spec"]["replicas"].Int()};
  ClassifyKeys("deployment", deployment["spec"].json(), "", settings);
  ReadPod(deployment["spec"]["template"], settings);
  return settings;
}

}  // namespace scrim::scenarios
