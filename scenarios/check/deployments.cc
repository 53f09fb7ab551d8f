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
  read: [heritage, multicluster.agones.dev/role, release]
  replaced: [app.kubernetes.io/component, app.kubernetes.io/name]
annotations:
  read: [kubectl.kubernetes.io/restartedAt, prometheus.io/path, prometheus.io/port,
         prometheus.io/scrape, revision/tls-cert]
  replaced: [cluster-autoscaler.kubernetes.io/safe-to-evict]
pod:
  read: [affinity, containers, hostNetwork, nodeSelector, priorityClassName, serviceAccount,
         tolerations, topologySpreadConstraints, volumes]
  replaced: [securityContext, serviceAccountName, terminationGracePeriodSeconds]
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
         LOG_LEVEL, MAX_PORT, MIN_PORT, POD_NAME, POD_NAMESPACE, SDK_SERVICE_ACCOUNT, SIDECAR_CPU_LIMIT,
         SIDECAR_CPU_REQUEST, SIDECAR_MEMORY_LIMIT, SIDECAR_MEMORY_REQUEST,
         SIDECAR_REQUESTS_RATE_LIMIT, SIDECAR_RUN_AS_USER]
  replaced: [ALLOCATION_BATCH_WAIT_TIME, API_SERVER_QPS, API_SERVER_QPS_BURST, GCP_PROJECT_ID,
             HTTP_PORT, LEADER_ELECTION, LOG_DIR, LOG_SIZE_LIMIT_MB,
             MAX_CREATION_PARALLELISM, MAX_DELETION_PARALLELISM, MAX_GAME_SERVER_CREATIONS_PER_BATCH,
             MAX_GAME_SERVER_DELETIONS_PER_BATCH, MAX_POD_PENDING_COUNT, NUM_WORKERS,
             PROMETHEUS_EXPORTER, READINESS_SHUTDOWN_DURATION, SIDECAR_IMAGE, STACKDRIVER_EXPORTER,
             STACKDRIVER_LABELS, WEBHOOK_PORT]
allocator variables:
  read: [API_SERVER_QPS, API_SERVER_QPS_BURST, CONTAINER_NAME, DISABLE_MTLS, DISABLE_TLS,
         FEATURE_GATES, GRPC_PORT, HTTP_PORT, HTTP_UNALLOCATED_STATUS_CODE, LOG_LEVEL, POD_NAME,
         POD_NAMESPACE]
  replaced: [ALLOCATION_BATCH_WAIT_TIME, GCP_PROJECT_ID, PROCESSOR_GRPC_ADDRESS, PROCESSOR_GRPC_PORT,
             PROCESSOR_MAX_BATCH_SIZE, PROMETHEUS_EXPORTER, READINESS_SHUTDOWN_DURATION,
             REMOTE_ALLOCATION_TIMEOUT, STACKDRIVER_EXPORTER, STACKDRIVER_LABELS,
             TOTAL_REMOTE_ALLOCATION_TIMEOUT]
)");
  return known;
}

bool IsListed(const char* part, const char* list, const std::string& key) {
  return std::ranges::count(At(KnownKeys(), {part, list}).elements(), key) > 0;
}

void Classify(const char* part, const std::string& key, const Json& value,
              const std::string& prefix, DeploymentSettings& settings) {
  if (IsListed(part, "read", key) || At(KnownKeys(), {part, "defaults", key}) == value) return;
  Strings& names = IsListed(part, "replaced", key) ? settings.replaced : settings.dropped;
  names.push_back(prefix + key);
}

void ClassifyKeys(const char* part, const Json& map, const std::string& prefix,
                  DeploymentSettings& settings) {
  for (const auto& [key, value] : map.members()) Classify(part, key, value, prefix, settings);
}

/// Labels and annotations that are not listed go into the chart value `target`.
void CarryMetadata(const char* part, const Field& metadata, const char* target,
                   const std::string& prefix, DeploymentSettings& settings) {
  for (const auto& [key, value] : metadata[part].Map()) {
    if (IsListed(part, "replaced", key)) {
      settings.replaced.push_back(prefix + key);
    } else if (!IsListed(part, "read", key)) {
      settings.own_values[target][key] = value;
    }
  }
}

void ReadLogLevel(DeploymentSettings& settings) {
  const StringMap levels{{"trace", "debug"},  {"debug", "debug"}, {"warn", "warn"},
                         {"warning", "warn"}, {"error", "error"}, {"fatal", "error"},
                         {"panic", "error"}};
  // Agones takes any other word as info, which is Scrim's default too.
  const std::string level = ValueOf(levels, Lowercase(ValueOf(settings.variables, "LOG_LEVEL")));
  if (!level.empty()) settings.own_values["logLevel"] = level;
}

void ReadContainer(const Field& container, bool is_allocator, DeploymentSettings& settings) {
  ClassifyKeys("container", container.json(), "", settings);
  for (const Field& port : container["ports"].Items())
    settings.ports.push_back(port["containerPort"].Int());
  for (const Field& variable : container["env"].Items()) {
    const std::string name = variable["name"].String();
    settings.variables[name] = variable["value"].String();
    if (variable["valueFrom"].present() && !name.starts_with("POD_")) {
      settings.dropped.push_back(name + ", whose value is not in the Deployment,");
    } else {
      Classify(is_allocator ? "allocator variables" : "variables", name, variable.json(), "",
               settings);
    }
  }
  ReadLogLevel(settings);
}

void ReadPod(const Field& pod, bool is_allocator, DeploymentSettings& settings) {
  const Field spec = pod["spec"];
  for (const char* key : {"nodeSelector", "priorityClassName", "tolerations"}) {
    if (spec[key].present()) settings.placement[key] = spec[key].json();
  }
  if (const Field nodes = spec["affinity"]["nodeAffinity"]; nodes.present())
    settings.placement["nodeAffinity"] = nodes.json();
  for (const Field& constraint : spec["topologySpreadConstraints"].Items()) {
    Json carried = constraint.json();
    // It selects Agones's Pods. The chart fills in one for Scrim's.
    if (constraint["labelSelector"].present()) carried.erase("labelSelector");
    settings.own_values["topologySpreadConstraints"].push_back(std::move(carried));
  }
  settings.scraped = pod["metadata"]["annotations"]["prometheus.io/scrape"].String() == "true";
  CarryMetadata("annotations", pod["metadata"], "podAnnotations", "the annotation ", settings);
  CarryMetadata("labels", pod["metadata"], "podLabels", "the label ", settings);
  ClassifyKeys("affinity", spec["affinity"].json(), "affinity.", settings);
  for (const Field& volume : spec["volumes"].Items()) {
    const std::string name = volume["name"].String();
    const bool in_chart = is_allocator && (name == "tls" || name == "client-ca") &&
                          volume["secret"]["secretName"].String() == "allocator-" + name;
    if (!in_chart) Classify("volumes", name, volume.json(), "the volume ", settings);
  }

  settings.host_network = spec["hostNetwork"].Bool();
  Json rest = spec.json();
  if (settings.host_network && spec["dnsPolicy"].String() == "ClusterFirstWithHostNet")
    rest.erase("dnsPolicy");
  ClassifyKeys("pod", rest, "", settings);

  const std::vector<Field> containers = spec["containers"].Items();
  for (const Field& container : containers) {
    if (&container == &containers.front()) {
      ReadContainer(container, is_allocator, settings);
    } else {
      settings.dropped.push_back("the container " + container["name"].String());
    }
  }
}

}  // namespace

DeploymentSettings ReadDeploymentSettings(const Field& deployment) {
  DeploymentSettings settings{.replicas = deployment["spec"]["replicas"].Int()};
  ClassifyKeys("deployment", deployment["spec"].json(), "", settings);
  ReadPod(deployment["spec"]["template"],
          deployment["metadata"]["name"].String() == "agones-allocator", settings);
  return settings;
}

}  // namespace scrim::scenarios
