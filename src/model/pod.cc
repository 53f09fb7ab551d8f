#include "model/pod.h"

#include "model/condition.h"

namespace scrim::model {

namespace {

/// The fields of a Pod that come from its spec.
Pod ReadPodSpec(const Field& spec) {
  Pod pod{.node = spec["nodeName"].String(),
          .restart_policy =
              spec["restartPolicy"].Choice<RestartPolicy>({"Always", "OnFailure", "Never"})};
  for (const char* list : {"containers", "initContainers"}) {
    for (const Field& container : spec[list].Items()) {
      for (const Field& port : container["ports"].Items()) {
        const Port& read = pod.ports.emplace_back(ReadPort(port, port.Required("containerPort")));
        if (const int number = port["hostPort"].Int(0, 0, 65535); number != 0)
          pod.host_ports.insert({"", number, read.transport});
      }
    }
  }
  return pod;
}

}  // namespace

Pod ReadPod(const Field& object) {
  const Field status = object["status"];
  Pod pod = *object["spec"].Shared(ReadPodSpec);
  pod.meta = kube::ReadMeta(object);
  pod.labels = object["metadata"]["labels"].Map();
  pod.phase =
      status["phase"].Choice<PodPhase>({"Pending", "Running", "Succeeded", "Failed", "Unknown"});
  pod.ready = ReadCondition(object, "Ready").value_or(false);
  for (const Field& condition : status["conditions"].Items()) {
    if (condition["reason"].String() == "Unschedulable")
      pod.unschedulable_message = condition["message"].String();
  }
  for (const Field& ip : status["podIPs"].Items()) pod.ips.push_back(ip["ip"].String());
  if (pod.ips.empty() && status["podIP"].present()) pod.ips.push_back(status["podIP"].String());
  return pod;
}

}  // namespace scrim::model
