#include "model/pod.h"

#include "model/condition.h"

namespace scrim::model {

Pod ReadPod(const Field& object) {
  const Field spec = object["spec"];
  const Field status = object["status"];
  Pod pod{.meta = kube::ReadMeta(object),
          .labels = object["metadata"]["labels"].Map(),
          .node = spec["nodeName"].String(),
          .node_selector = spec["nodeSelector"].Map(),
          .phase = status["phase"].Choice<PodPhase>(
              {"Pending", "Running", "Succeeded", "Failed", "Unknown"}),
          .ready = ReadCondition(object, "Ready").value_or(false)};
  for (const Field& container : spec["containers"].Items()) {
    for (const Field& port : container["ports"].Items())
      pod.ports.push_back(ReadPort(port, port.Required("containerPort")));
  }
  for (const Field& ip : status["podIPs"].Items()) pod.ips.push_back(ip["ip"].String());
  if (pod.ips.empty() && status["podIP"].present()) pod.ips.push_back(status["podIP"].String());
  return pod;
}

}  // namespace scrim::model
