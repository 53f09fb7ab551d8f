#pragma once

#include <functional>
#include <vector>

#include "model/endpoints.h"
#include "model/pod.h"
#include "model/service.h"

// What Kubernetes's endpoint controllers write for a Service.
namespace scrim::fakes {

/// An endpoint with the conditions that only a slice shows.
struct PodEndpoint : model::Endpoint {
  bool serving = false;
  bool terminating = false;
};

/// Addresses that all listen on the same ports.
struct PodSubset {
  std::vector<model::Port> ports;
  std::vector<PodEndpoint> endpoints;
};

/// The Service's Pods, grouped by the ports that they serve it on. `zone_of` takes a node's name.
std::vector<PodSubset> SubsetsOf(const model::Service& service, const std::vector<model::Pod>& pods,
                                 const std::function<std::string(const std::string&)>& zone_of);

/// One slice for each IP family and subset, split at 100 endpoints.
std::vector<Json> MakeSlices(const model::Service& service, const std::vector<PodSubset>& subsets);
std::vector<Json> MakeMirroredSlices(const model::Service& service,
                                     const model::Endpoints& endpoints);

/// Shows only the Service's primary family, and no terminating Pod unless it counts as ready.
Json MakeEndpoints(const model::Service& service, const std::vector<PodSubset>& subsets);

}  // namespace scrim::fakes
