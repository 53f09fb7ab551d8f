#include "generate.h"

#include <rapidcheck.h>

#include <cstdlib>

#include "kube/meta.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

// RC_PARAMS in the environment explores other seeds.
const int kSeeded = setenv("RC_PARAMS", "seed=1 max_success=200", /*replace=*/0);

const Strings kAddresses{"10.0.0.1",  "10.0.0.2", "10.0.1.1", "10.0.1.3",
                         "192.0.2.2", "fd00::1",  "fd01::3"};

template <typename T>
void Shuffle(T& list) {
  for (int i = static_cast<int>(list.size()); i > 1; --i)
    std::swap(list[i - 1], list[RandomBelow(i)]);
}

template <typename T>
std::vector<T> SomeOf(std::vector<T> pool, int least, int most) {
  Shuffle(pool);
  pool.resize(least + RandomBelow(most - least + 1));
  return pool;
}

Json PortsJson(const std::vector<naive::Port>& ports) {
  Json list = Json::array();
  for (const naive::Port& port : ports)
    list.push_back(
        {{"name", port.name}, {"port", port.number}, {"protocol", port.udp ? "UDP" : "TCP"}});
  return list;
}

Json ServiceJson(const naive::Service& service) {
  Json object = kube::NewObject(kube::kServices, {service.ns, service.name});
  object["metadata"]["annotations"] = {
      {"kuscia.secretflow/protocol", service.protocol},
      {"kuscia.secretflow/access-domain", Join(service.callers, " , ")}};
  object["metadata"]["labels"]["kuscia.secretflow/port-scope"] =
      service.domain_scope ? "Domain" : "Cluster";
  object["spec"] = {{"ports", PortsJson(service.ports)},
                    {"type", service.external_name.empty() ? "ClusterIP" : "ExternalName"},
                    {"externalName", service.external_name}};
  return object;
}

Json EndpointsJson(const naive::Service& service) {
  Json object = kube::NewObject(kube::kEndpoints, {service.ns, service.name});
  for (const naive::Pod& pod : service.pods) {
    Json& subset =
        object["subsets"].mutable_list().emplace_back(Json{{"ports", PortsJson(pod.ports)}});
    subset[pod.ready ? "addresses" : "notReadyAddresses"].push_back(
        {{"ip", pod.address}, {"nodeName", naive::NodeOf(pod.address)}});
  }
  return object;
}

void AddSlices(const naive::Service& service, bool scramble, std::vector<Json>& objects) {
  std::vector<naive::Pod> pods = service.pods;
  for (const naive::Pod& pod : service.pods) {
    if (scramble && RandomBelow(3) == 0) pods.push_back(pod);
  }
  if (scramble) Shuffle(pods);
  std::vector<Json> slices;
  for (const naive::Pod& pod : pods) {
    const char* family = pod.address.find(':') == std::string::npos ? "IPv4" : "IPv6";
    auto slice = std::ranges::find_if(slices, [&](const Json& made) {
      return made["addressType"] == family && made["ports"] == PortsJson(pod.ports);
    });
    if (slice == slices.end() || !scramble || RandomBelow(4) == 0) {
      slice = slices.insert(
          slices.end(),
          kube::NewObject(kube::kEndpointSlices,
                          {service.ns, fmt::format("{}.{}", service.name, slices.size())}));
      (*slice)["metadata"]["labels"]["kubernetes.io/service-name"] = service.name;
      (*slice)["addressType"] = family;
      (*slice)["ports"] = PortsJson(pod.ports);
    }
    (*slice)["endpoints"].push_back({{"addresses", {pod.address}},
                                     {"nodeName", naive::NodeOf(pod.address)},
                                     {"conditions", {{"ready", pod.ready}}}});
  }
  for (Json& slice : slices) {
    if (scramble) Shuffle(slice["ports"]);
    objects.push_back(std::move(slice));
  }
}

}  // namespace

int RandomBelow(int count) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, count));
}

naive::GatewayFlags AnyFlags() {
  naive::GatewayFlags flags{
      SomeOf(kNamespaces, 1, 4), RandomBelow(2) == 1, {}, RandomBelow(2) == 1};
  if (RandomBelow(2) == 0) return flags;
  flags.whitelist.emplace();
  for (const std::string& address :
       SomeOf<std::string>({"0.0.0.0/0", "10.0.0.0/24", "10.0.0.0/16", "fd00::/64", "10.0.0.1",
                            "fd01::3", "api.example"},
                           0, 5)) {
    flags.whitelist->push_back({address, RandomBelow(2) == 0
                                             ? std::vector<int>()
                                             : SomeOf<int>({80, 443, 8080, 8081, 65535}, 1, 4)});
  }
  return flags;
}

std::vector<naive::Pod> AnyPods(const naive::Service& service) {
  std::vector<naive::Pod> pods(RandomBelow(7));
  for (naive::Pod& pod : pods) {
    pod = {OneOf(kAddresses), RandomBelow(4) != 3};
    for (naive::Port port : service.ports) {
      port.number = OneOf<int>({8080, 8080, 8081, 65535});
      const int variation = RandomBelow(12);
      if (variation == 9) port.udp = !port.udp;
      if (variation == 10) port.name += "x";
      if (variation != 11) pod.ports.push_back(port);
    }
  }
  return pods;
}

naive::Service AnyService(const std::string& ns, const std::string& name) {
  naive::Service service{
      ns, name,
      SomeOf<naive::Port>(
          {{"http", 80}, {"tls", 443}, {"admin", 9090}, {"quic", 443, true}, {"play", 7777, true}},
          1, 4)};
  if (service.ports.size() == 1) service.ports[0].name = "";
  service.protocol = OneOf<std::string>({"", "", "", "HTTP", "HTTPS", "GRPC", "GRPCS", "grpc"});
  if (RandomBelow(4) == 3) service.callers = SomeOf(kCallers, 1, 4);
  service.domain_scope = RandomBelow(8) == 7;
  if (RandomBelow(5) == 4)
    service.external_name = OneOf<std::string>({"api.example", "10.0.0.1", "localhost"});
  service.pods = AnyPods(service);
  return service;
}

naive::ClusterSpec AnyCluster(const naive::GatewayFlags& flags) {
  naive::ClusterSpec cluster{flags};
  std::set<std::pair<std::string, std::string>> taken;
  for (int left = RandomBelow(9); left > 0; --left) {
    const std::string ns = OneOf(RandomBelow(4) == 3 ? kNamespaces : flags.namespaces);
    const std::string name = OneOf(kNames);
    if (taken.emplace(ns, name).second) cluster.services.push_back(AnyService(ns, name));
  }
  for (const std::string& node : SomeOf<std::string>({"node-1", "node-2", "node-3"}, 0, 3))
    cluster.zones[node] = OneOf<std::string>({"a", "b"});
  return cluster;
}

std::vector<Json> ObjectsOf(const naive::ClusterSpec& cluster, EndpointsLayout layout) {
  std::vector<Json> objects;
  for (naive::Service service : cluster.services) {
    if (layout == EndpointsLayout::kScrambled) Shuffle(service.callers);
    objects.push_back(ServiceJson(service));
    if (layout == EndpointsLayout::kEndpoints) {
      objects.push_back(EndpointsJson(service));
    } else {
      AddSlices(service, layout == EndpointsLayout::kScrambled, objects);
    }
  }
  for (const auto& [node, zone] : cluster.zones) {
    objects.emplace_back(kube::NewObject(
        kube::kNodes, {.name = node}))["metadata"]["labels"]["topology.kubernetes.io/zone"] = zone;
  }
  if (layout == EndpointsLayout::kScrambled) Shuffle(objects);
  return objects;
}

gateway::GatewaySettings SettingsOf(const naive::GatewayFlags& flags) {
  gateway::GatewaySettings settings{.namespaces = flags.namespaces,
                                    .master = flags.master,
                                    .trust_caller_header = flags.trusts_caller_header};
  if (!flags.whitelist) return settings;
  Json file;
  for (const naive::WhitelistRule& rule : *flags.whitelist)
    file["items"].push_back({{"address", rule.address}, {"ports", rule.ports}});
  settings.whitelist = Must(Decode(file, gateway::ReadWhitelist));
  return settings;
}

}  // namespace scrim::tests
