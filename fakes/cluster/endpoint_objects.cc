#include "fakes/cluster/endpoint_objects.h"

#include <algorithm>
#include <map>

#include "base/hash.h"

namespace scrim::fakes {
namespace {

constexpr const char* kManagedByLabel = "endpointslice.kubernetes.io/managed-by";
constexpr const char* kSliceController = "endpointslice-controller.k8s.io";
constexpr const char* kMirroringController = "endpointslicemirroring-controller.k8s.io";
constexpr std::size_t kSliceSize = 100;

std::string FamilyOf(const std::string& address) {
  return address.find(':') == std::string::npos ? "IPv4" : "IPv6";
}

Strings FamiliesOf(const model::Service& service) {
  return service.ip_families.empty() ? Strings{"IPv4"} : service.ip_families;
}

std::vector<model::Port> PortsOn(const model::Pod& pod, const model::Service& service) {
  std::vector<model::Port> ports;
  for (const model::ServicePort& port : service.ports) {
    if (const int* number = std::get_if<int>(&port.target)) {
      ports.push_back({port.name, *number, port.transport});
      continue;
    }
    const auto named = std::ranges::find_if(pod.ports, [&](const model::Port& own) {
      return own.name == std::get<std::string>(port.target) && own.transport == port.transport;
    });
    if (named != pod.ports.end()) ports.push_back({port.name, named->number, port.transport});
  }
  return ports;
}

Json ToJson(const std::vector<model::Port>& ports) {
  Json list;
  for (const model::Port& port : ports) {
    Json& entry = list.mutable_list().emplace_back(
        Json{{"port", port.number}, {"protocol", model::NameOf(port.transport)}});
    if (!port.name.empty()) entry["name"] = port.name;
  }
  return list;
}

Json ToJson(const model::Endpoint& endpoint) {
  Json entry;
  entry["addresses"] = {endpoint.address};
  entry["conditions"]["ready"] = endpoint.ready;
  if (!endpoint.node.empty()) entry["nodeName"] = endpoint.node;
  if (!endpoint.zone.empty()) entry["zone"] = endpoint.zone;
  return entry;
}

Json ToJson(const PodEndpoint& endpoint) {
  Json entry = ToJson(static_cast<const model::Endpoint&>(endpoint));
  entry["conditions"]["serving"] = endpoint.serving;
  entry["conditions"]["terminating"] = endpoint.terminating;
  return entry;
}

Json NewSlice(const model::Service& service, const std::string& family, const Json& ports,
              std::size_t part, bool mirrored) {
  const auto& [ns, name] = service.meta.key;
  Json slice = kube::NewObject(
      kube::kEndpointSlices, {ns, name + "-" + Hex(Hash(family + Dump(ports), part)).substr(0, 5)});
  Json& metadata = slice["metadata"];
  metadata["labels"] = service.labels;
  metadata["labels"][model::kServiceNameLabel] = name;
  metadata["labels"][kManagedByLabel] = mirrored ? kMirroringController : kSliceController;
  metadata["ownerReferences"] = Json::array({kube::OwnerReference(kube::kServices, service.meta)});
  slice["addressType"] = family;
  slice["ports"] = ports;
  return slice;
}

template <typename Subset>
std::vector<Json> SplitIntoSlices(const model::Service& service, const std::vector<Subset>& subsets,
                                  bool mirrored) {
  std::vector<Json> slices;
  std::size_t part = 0;
  for (const Subset& subset : subsets) {
    for (const std::string family : {"IPv4", "IPv6"}) {
      std::size_t count = 0;
      for (const auto& endpoint : subset.endpoints) {
        if (FamilyOf(endpoint.address) != family) continue;
        if (count % kSliceSize == 0)
          slices.push_back(NewSlice(service, family, ToJson(subset.ports), part++, mirrored));
        slices.back()["endpoints"].push_back(ToJson(endpoint));
        ++count;
      }
    }
  }
  return slices;
}

}  // namespace

std::vector<PodSubset> SubsetsOf(const model::Service& service, const std::vector<model::Pod>& pods,
                                 const std::function<std::string(const std::string&)>& zone_of) {
  const Strings families = FamiliesOf(service);
  std::map<std::vector<model::Port>, std::vector<PodEndpoint>> by_ports;
  for (const model::Pod& pod : pods) {
    const bool ready = service.publish_not_ready || (pod.ready && !pod.meta.deleting);
    for (const std::string& ip : pod.ips) {
      if (pod.Finished() || std::ranges::count(families, FamilyOf(ip)) == 0) continue;
      by_ports[PortsOn(pod, service)].push_back(
          {{ip, ready, pod.node, zone_of(pod.node)}, pod.ready, pod.meta.deleting});
    }
  }
  std::vector<PodSubset> subsets;
  subsets.reserve(by_ports.size());
  for (auto& [ports, endpoints] : by_ports) subsets.push_back({ports, std::move(endpoints)});
  return subsets;
}

std::vector<Json> MakeSlices(const model::Service& service, const std::vector<PodSubset>& subsets) {
  std::vector<Json> slices = SplitIntoSlices(service, subsets, false);
  if (slices.empty()) slices.push_back(NewSlice(service, FamiliesOf(service)[0], Json(), 0, false));
  return slices;
}

std::vector<Json> MakeMirroredSlices(const model::Service& service,
                                     const model::Endpoints& endpoints) {
  return SplitIntoSlices(service, endpoints.subsets, true);
}

Json MakeEndpoints(const model::Service& service, const std::vector<PodSubset>& subsets) {
  Json endpoints = kube::NewObject(kube::kEndpoints, service.meta.key);
  endpoints["metadata"]["labels"] = service.labels;
  for (const PodSubset& subset : subsets) {
    Json entry;
    for (const PodEndpoint& endpoint : subset.endpoints) {
      if (FamilyOf(endpoint.address) != FamiliesOf(service)[0]) continue;
      if (endpoint.terminating && !endpoint.ready) continue;
      entry[endpoint.ready ? "addresses" : "notReadyAddresses"].push_back(
          {{"ip", endpoint.address}, {"nodeName", endpoint.node}});
    }
    if (entry.is_null()) continue;
    entry["ports"] = ToJson(subset.ports);
    endpoints["subsets"].push_back(std::move(entry));
  }
  return endpoints;
}

}  // namespace scrim::fakes
