#include "model/endpoints.h"

namespace scrim::model {
namespace {

std::vector<Port> ReadPorts(const Field& ports) {
  std::vector<Port> read;
  for (const Field& port : ports.Items()) read.push_back(ReadPort(port, port["port"]));
  return read;
}

}  // namespace

Endpoints ReadEndpointSlice(const Field& object) {
  EndpointSubset subset{.ports = ReadPorts(object["ports"])};
  subset.endpoints.reserve(object["endpoints"].json().size());
  for (const Field& endpoint : object["endpoints"].Items()) {
    Strings addresses = endpoint["addresses"].StringList();
    if (addresses.empty()) continue;
    // Kubernetes gives further addresses no meaning.
    subset.endpoints.push_back({.address = std::move(addresses[0]),
                                .ready = endpoint["conditions"]["ready"].Bool(true),
                                .node = endpoint["nodeName"].String(),
                                .zone = endpoint["zone"].String()});
  }
  Endpoints slice{kube::ReadMeta(object),
                  ValueOf(object["metadata"]["labels"].Map(), kServiceNameLabel)};
  slice.subsets.push_back(std::move(subset));
  return slice;
}

Endpoints ReadEndpoints(const Field& object) {
  Endpoints endpoints{.meta = kube::ReadMeta(object)};
  endpoints.service = endpoints.meta.key.name;
  for (const Field& field : object["subsets"].Items()) {
    EndpointSubset& subset =
        endpoints.subsets.emplace_back(EndpointSubset{.ports = ReadPorts(field["ports"])});
    for (const bool ready : {true, false}) {
      for (const Field& address : field[ready ? "addresses" : "notReadyAddresses"].Items()) {
        subset.endpoints.push_back(
            {address.Required("ip").String(), ready, address["nodeName"].String()});
      }
    }
  }
  return endpoints;
}

}  // namespace scrim::model
