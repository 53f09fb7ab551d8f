#pragma once

#include <functional>
#include <vector>

#include "model/endpoints.h"
#include "model/pod.h"
#include "model/service.h"

// What Kubernetes's endpoint controllers write for a Service.
namespace scrim::fakes {

/// The Service's Pods, grouped by the ports that they serve it on. `zone_of` takes a node's name.
std::vector<model::Subset> SubsetsOf(const model::Service& service,
                                     const std::vector<model::Pod>& pods,
                                     const std::function<std::string(const std::string&)>& zone_of);

/// One for each family and subset, split at 100 endpoints.
std::vector<Json> MakeSlices(const model::Service& service,
                             const std::vector<model::Subset>& subsets, bool mirrored);

/// Shows only the Service's primary family.
Json MakeEndpoints(const model::Service& service, const std::vector<model::Subset>& subsets);

}  // namespace scrim::fakes
