#include "model/deployment.h"

#include "model/pod.h"

namespace scrim::model {

Deployment ReadDeployment(const Field& object) {
  const Field spec = object["spec"];
  ReadPod(spec["template"]);  // A wrong field is easier to find here than in the Pods made from it.
  return {.meta = kube::ReadMeta(object),
          .generation = object["metadata"]["generation"].Int(),
          .replicas = spec["replicas"].Int(1),
          .selector = kube::ReadSelector(spec["selector"]),
          .recreate = spec["strategy"]["type"].String() == "Recreate",
          .pod_template = spec["template"].json()};
}

}  // namespace scrim::model
