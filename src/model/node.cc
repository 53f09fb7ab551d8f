#include "model/node.h"

#include "model/condition.h"

namespace scrim::model {

Node ReadNode(const Field& object) {
  const Json& pods = object["status"]["allocatable"]["pods"].json();
  return {.meta = kube::ReadMeta(object),
          .labels = object["metadata"]["labels"].Map(),
          .ready = ReadCondition(object, "Ready").value_or(true),
          .unschedulable = object["spec"]["unschedulable"].Bool(),
          .max_pods = ParseInt(pods.is_string() ? pods.get<std::string>() : Dump(pods))};
}

}  // namespace scrim::model
