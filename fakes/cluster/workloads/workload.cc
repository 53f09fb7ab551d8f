#include "fakes/cluster/workloads/workload.h"

#include "base/hash.h"
#include "model/pod.h"

namespace scrim::fakes {
namespace {

std::string HashTemplate(const Field& pod_template) {
  model::ReadPod(
      pod_template);  // A wrong field is easier to find here than in the Pods made from it.
  return Hex(Hash(Dump(pod_template.json()))).substr(0, 8);
}

}  // namespace

Workload ReadWorkload(const Field& object) {
  const Field spec = object["spec"];
  return {.meta = kube::ReadMeta(object),
          .generation = object["metadata"]["generation"].Int(),
          .replicas = spec["replicas"].Int(1),
          .selector = kube::ReadSelector(spec["selector"]),
          .min_ready = 1s * spec["minReadySeconds"].Int(),
          .pod_template = spec["template"].json(),
          .template_hash = *spec["template"].Shared(HashTemplate)};
}

}  // namespace scrim::fakes
