#include "fakes/cluster/runnable_pod.h"

#include "model/agones_keys.h"

namespace scrim::fakes {
namespace {

std::string ReadVariable(const Field& variable, const model::Pod& pod) {
  const StringMap fields{{"metadata.name", pod.meta.key.name},
                         {"metadata.namespace", pod.meta.key.ns},
                         {"spec.nodeName", pod.node}};
  return variable["value"].String(
      ValueOf(fields, variable["valueFrom"]["fieldRef"]["fieldPath"].String()));
}

LivenessProbe ReadProbe(const Field& probe) {
  const Field port = probe["httpGet"]["port"];
  const auto at_least_one = [](int value, int fallback) { return value > 0 ? value : fallback; };
  return {probe["httpGet"]["path"].String(), port.json().is_string() ? 0 : port.Int(),
          1s * probe["initialDelaySeconds"].Int(),
          1s * at_least_one(probe["periodSeconds"].Int(), 10),
          at_least_one(probe["failureThreshold"].Int(), 3)};
}

std::optional<int> ReadExit(const Field& state) {
  if (!state["terminated"].present()) return std::nullopt;
  return state["terminated"]["exitCode"].Int(0, std::numeric_limits<int>::min());
}

Container ReadContainer(const Field& field, const Field& statuses, const model::Pod& pod) {
  Container container{field["name"].String(), field["image"].String(), field["args"].StringList()};
  for (const Field& variable : field["env"].Items())
    container.environment[variable["name"].String()] = ReadVariable(variable, pod);
  if (field["livenessProbe"].present()) container.probe = ReadProbe(field["livenessProbe"]);
  for (const Field& port : field["ports"].Items()) {
    if (container.host_port == 0) container.host_port = port["hostPort"].Int();
  }
  // With no mapping, as under the policy None, players are sent to the container's own port.
  if (const auto ports = field["ports"].Items(); container.host_port == 0 && !ports.empty())
    container.host_port = ports.back()["containerPort"].Int();
  for (const Field& status : statuses.Items()) {
    if (status["name"].String() != container.name) continue;
    container.status = {status["containerID"].String(), status["restartCount"].Int(),
                        ReadExit(status["state"]), ReadExit(status["lastState"])};
  }
  return container;
}

}  // namespace

RunnablePod ReadRunnablePod(const Field& object) {
  const Field spec = object["spec"];
  const Field status = object["status"];
  RunnablePod pod{model::ReadPod(object)};
  if (ValueOf(pod.labels, model::kRoleLabel) != model::kGameServerRole) return pod;
  pod.game_container = object["metadata"]["annotations"][model::kContainerAnnotation].String();
  pod.grace = 1s * object["metadata"]["deletionGracePeriodSeconds"].Int(
                       spec["terminationGracePeriodSeconds"].Int(30));
  pod.packs = !spec["affinity"]["podAffinity"]["preferredDuringSchedulingIgnoredDuringExecution"]
                   .Items()
                   .empty();
  for (const Field& field : spec["initContainers"].Items()) {
    if (field["restartPolicy"].String() != "Always") continue;
    pod.containers.emplace_back(ReadContainer(field, status["initContainerStatuses"], pod))
        .sidecar = true;
  }
  for (const Field& field : spec["containers"].Items())
    pod.containers.push_back(ReadContainer(field, status["containerStatuses"], pod));
  return pod;
}

}  // namespace scrim::fakes
