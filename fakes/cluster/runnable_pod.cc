#include "fakes/cluster/runnable_pod.h"

#include <re2/re2.h>

#include "model/agones_keys.h"

namespace scrim::fakes {
namespace {

LivenessProbe ReadProbe(const Field& probe) {
  const Field port = probe["httpGet"]["port"];
  const auto at_least_one = [](int value, int fallback) { return value > 0 ? value : fallback; };
  return {probe["httpGet"]["path"].String(), port.json().is_string() ? 0 : port.Int(),
          1s * probe["initialDelaySeconds"].Int(),
          1s * at_least_one(probe["periodSeconds"].Int(), 10),
          at_least_one(probe["failureThreshold"].Int(), 3)};
}

std::optional<int> ExitCodeIn(const Json& state) {
  if (!state.contains("terminated")) return std::nullopt;
  return state["terminated"]["exitCode"].number_or(0);
}

std::string FieldOfPod(const model::Pod& pod, const std::string& path) {
  if (path == "metadata.name") return pod.meta.key.name;
  if (path == "metadata.namespace") return pod.meta.key.ns;
  return path == "spec.nodeName" ? pod.node : "";
}

Container ReadContainer(const Field& field, ContainerRole role, const RunnablePod& pod) {
  Container container{.name = field["name"].String(),
                      .image = field["image"].String(),
                      .arguments = field["args"].StringList(),
                      .references = ReadVariableReferences(field),
                      .role = role,
                      .never_pulls = field["imagePullPolicy"].json() == "Never",
                      .pre_stop = SleepOfHook(field.json()["lifecycle"]["preStop"]).value_or(0s)};
  for (const Field& variable : field["env"].Items()) {
    container.environment[variable["name"].String()] =
        variable["value"].present()
            ? variable["value"].String()
            : FieldOfPod(pod, variable["valueFrom"]["fieldRef"]["fieldPath"].String());
  }
  if (field["livenessProbe"].present()) container.probe = ReadProbe(field["livenessProbe"]);
  const std::vector<Field> ports = field["ports"].Items();
  for (const Field& port : ports) {
    if (container.host_port == 0) container.host_port = port["hostPort"].Int();
  }
  // With no mapping, as under the policy None, players are sent to the container's own port.
  if (container.host_port == 0 && !ports.empty())
    container.host_port = ports.back()["containerPort"].Int();
  const bool is_main = role == ContainerRole::kMain;
  for (const Json& status :
       pod.status[is_main ? "containerStatuses" : "initContainerStatuses"].elements()) {
    if (status["name"] != container.name) continue;
    container.status = {status["containerID"].text(), status["restartCount"].number_or(0),
                        ExitCodeIn(status["state"]), ExitCodeIn(status["lastState"])};
  }
  return container;
}

}  // namespace

std::vector<Container> RunnablePod::Containers() const {
  std::vector<Container> containers;
  std::optional<FieldError> ignored;  // Only a restored Pod can have a wrong field.
  const Field field(spec, ignored);
  for (const Field& init : field["initContainers"].Items()) {
    const bool keeps_running = init["restartPolicy"].json() == "Always";
    containers.push_back(
        ReadContainer(init, keeps_running ? ContainerRole::kSidecar : ContainerRole::kInit, *this));
  }
  for (const Field& main : field["containers"].Items())
    containers.push_back(ReadContainer(main, ContainerRole::kMain, *this));
  return containers;
}

RunnablePod ReadRunnablePod(const Field& object) {
  const Field metadata = object["metadata"];
  const Field spec = object["spec"];
  RunnablePod pod{*object.Shared(model::ReadPod), spec.json(), object["status"].json(),
                  spec.Shared(ReadPodConstraints)};
  const Json& grace = metadata["deletionGracePeriodSeconds"].present()
                          ? metadata["deletionGracePeriodSeconds"].json()
                          : spec["terminationGracePeriodSeconds"].json();
  pod.grace = 1s * std::clamp<std::int64_t>(grace.number_or<std::int64_t>(30), 0, 24h * 365 / 1s);
  if (ValueOf(pod.labels, model::kRoleLabel) == model::kGameServerRole)
    pod.game_container = metadata["annotations"][model::kContainerAnnotation].String();
  for (const Json& owner : metadata["ownerReferences"].json().elements()) {
    const Json& kind = owner["kind"];
    pod.belongs_to_job = pod.belongs_to_job || kind == "Job";
    if (kind == "Deployment" || kind == "ReplicaSet" || kind == "StatefulSet")
      pod.replica_group = owner["uid"].text() + " " + ValueOf(pod.labels, "pod-template-hash");
  }
  return pod;
}

std::optional<Duration> SleepOfHook(const Json& hook) {
  if (hook.is_null()) return std::nullopt;
  if (hook.contains("sleep"))
    return 1s * std::clamp(hook["sleep"]["seconds"].number_or(0), 0, 1 << 24);
  Strings words;
  for (const Json& word : hook["exec"]["command"].elements()) words.push_back(word.text());
  static const LazyRE2 kSleep{R"((?:\S*sh -c )?(?:\S*/)?sleep +([0-9]{1,7})s?\s*)"};
  int seconds = 0;
  if (!RE2::FullMatch(Join(words, " "), *kSleep, &seconds)) return std::nullopt;
  return 1s * seconds;
}

kube::Request DisruptionRequest(const kube::Meta& pod, const char* reason,
                                const std::string& message) {
  Json patch;
  patch["metadata"]["uid"] = pod.uid;
  patch["status"]["conditions"][0] = {
      {"type", "DisruptionTarget"}, {"status", "True"}, {"reason", reason}, {"message", message}};
  return {kube::Verb::kStrategicPatch, kube::kPods, pod.key, "status", std::move(patch)};
}

std::string DisruptionOf(const Json& status) {
  for (const Json& condition : status["conditions"].elements()) {
    if (condition["type"] == "DisruptionTarget") return condition["message"].text();
  }
  return "";
}

}  // namespace scrim::fakes
