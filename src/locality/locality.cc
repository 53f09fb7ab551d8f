#include "locality/locality.h"

namespace scrim::locality {

Locality LocalityOf(const StringMap& node_labels) {
  const auto read = [&](const std::string& name) {
    const std::string value = ValueOf(node_labels, "topology.kubernetes.io/" + name);
    return value.empty() ? ValueOf(node_labels, "failure-domain.beta.kubernetes.io/" + name)
                         : value;
  };
  return {read("region"), read("zone")};
}

}  // namespace scrim::locality
