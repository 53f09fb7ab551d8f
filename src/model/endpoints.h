#pragma once

#include <string>
#include <vector>

#include "kube/meta.h"
#include "model/port.h"

namespace scrim::model {

/// On an EndpointSlice, the name of its Service.
inline constexpr const char* kServiceNameLabel = "kubernetes.io/service-name";

struct Endpoint {
  std::string address;  // As written; in a slice of type FQDN it is a host name.
  bool ready = true;
  std::string node;
  std::string zone;
};

/// Addresses that all listen on the same ports.
struct EndpointSubset {
  std::vector<Port> ports;
  std::vector<Endpoint> endpoints;
};

/// An EndpointSlice or an Endpoints object: some or all of one Service's addresses.
struct Endpoints {
  kube::Meta meta;
  std::string service;  // Empty for a slice that belongs to no Service.
  std::vector<EndpointSubset> subsets;

  kube::Key ServiceKey() const { return {meta.key.ns, service}; }
};

Endpoints ReadEndpointSlice(const Field& object);
Endpoints ReadEndpoints(const Field& object);

}  // namespace scrim::model
