#include <set>

#include "base/ip_address.h"
#include "fakes/kube/built_in/checks.h"
#include "kube/names.h"
#include "model/service.h"

namespace scrim::fakes {
namespace {

constexpr std::size_t kMaxSliceEndpoints = 1000;

void CheckPortNames(const Field& ports, bool required_of_several) {
  std::set<std::string> names;
  const std::vector<Field> items = ports.Items();
  for (const Field& port : items) {
    const std::string name = port["name"].String();
    if (name.empty() && required_of_several && items.size() > 1)
      port.Invalid("needs a name, as one of several ports");
    if (!name.empty() && !kube::IsDnsLabel(name))
      port["name"].Invalid("must be a lower-case DNS label");
    if (!names.insert(name).second) port["name"].Invalid(Quote(name) + " is used twice");
  }
}

void CheckServiceExposure(const Field& spec) {
  const std::string type = spec["type"].String();
  const bool on_nodes = type == "NodePort" || type == "LoadBalancer";
  const std::string cluster_ip = spec["clusterIP"].String();
  if (cluster_ip != "None") FindFieldCheck("ip")(spec["clusterIP"]);
  if (on_nodes && cluster_ip == "None") spec["clusterIP"].Invalid("cannot be None for a " + type);
  if (!on_nodes && spec["externalIPs"].json().empty() &&
      !spec["externalTrafficPolicy"].String().empty())
    spec["externalTrafficPolicy"].Invalid("is only for a Service that is reached from outside");
  if (type != "LoadBalancer" && !spec["loadBalancerSourceRanges"].json().empty())
    spec["loadBalancerSourceRanges"].Invalid("is only for a LoadBalancer");
  for (const Field& range : spec["loadBalancerSourceRanges"].Items()) FindFieldCheck("cidr")(range);
  for (const Field& port : spec["ports"].Items()) {
    if (port["targetPort"].json() != 0) FindFieldCheck("port")(port["targetPort"]);
    if (port["nodePort"].Int() == 0 || type == "ExternalName") continue;
    if (!on_nodes) port["nodePort"].Invalid("needs the type NodePort or LoadBalancer");
    port["nodePort"].Int(0, 30000, 32767);
  }
}

void CheckService(const Field& object) {
  const model::Service service = model::ReadService(object);
  const Field spec = object["spec"];
  if (service.type == model::ServiceType::kExternalName) {
    if (!kube::IsHostName(spec.Required("externalName").String()))
      spec["externalName"].Invalid("must be a lower-case host name");
  } else if (service.ports.empty() && spec["clusterIP"].String() != "None") {
    spec["ports"].Refuse("spec.ports: a Service that is not headless needs a port");
  }
  CheckPortNames(spec["ports"], true);
  std::set<std::pair<int, model::Transport>> seen;
  for (const model::Port& port : service.ports) {
    if (!seen.emplace(port.number, port.transport).second)
      spec["ports"].Invalid(fmt::format("port {} is used twice", port.number));
  }
  CheckServiceExposure(spec);
}

/// `family` is IPv4, IPv6, or empty for either.
void CheckEndpointIp(const Field& field, const std::string& family) {
  const std::optional<IpAddress> ip = IpAddress::Parse(field.String());
  if (!ip || (!family.empty() && ip->IsV4() != (family == "IPv4"))) {
    field.Invalid(fmt::format("{} is not an {} address", Quote(field.String()),
                              family.empty() ? "IP" : family));
  } else if (ip->IsLocal()) {
    field.Invalid("may not be an unspecified, loopback or link-local address");
  }
}

void CheckEndpointSlice(const Field& object) {
  const bool names = object.Required("addressType").Choice<int>({"IPv4", "IPv6", "FQDN"}) == 2;
  CheckPortNames(object["ports"], false);
  const std::vector<Field> endpoints = object["endpoints"].Items();
  if (endpoints.size() > kMaxSliceEndpoints) object["endpoints"].Invalid("may hold at most 1000");
  for (const Field& endpoint : endpoints) {
    if (endpoint["addresses"].Items().empty()) endpoint.Invalid("needs an address");
    for (const Field& address : endpoint["addresses"].Items()) {
      if (!names) CheckEndpointIp(address, object["addressType"].String());
    }
  }
}

void CheckEndpointSubset(const Field& subset) {
  CheckPortNames(subset["ports"], true);
  std::size_t count = 0;
  for (const char* list : {"addresses", "notReadyAddresses"}) {
    count += subset[list].Items().size();
    for (const Field& address : subset[list].Items()) CheckEndpointIp(address["ip"], "");
  }
  if (count == 0) subset.Invalid("needs addresses or notReadyAddresses");
}

void CheckIngressSpec(const Field& spec) {
  if (!spec["defaultBackend"].present() && spec["rules"].json().empty())
    spec.Invalid("needs rules or a defaultBackend");
}

void CheckIngressPath(const Field& path) {
  if (path["pathType"].String() != "ImplementationSpecific" && path["path"].String().empty())
    path.Invalid("needs a path");
}

void CheckPolicyPeer(const Field& peer) {
  const bool selects = peer["podSelector"].present() || peer["namespaceSelector"].present();
  if (selects == peer["ipBlock"].present()) peer.Invalid("needs either selectors or an ipBlock");
}

}  // namespace

const FieldChecks& NetworkChecks() {
  static const FieldChecks kChecks{{"core.v1.EndpointSubset", CheckEndpointSubset},
                                   {"core.v1.Service", CheckService},
                                   {"discovery.v1.EndpointSlice", CheckEndpointSlice},
                                   {"networking.v1.HTTPIngressPath", CheckIngressPath},
                                   {"networking.v1.IngressSpec", CheckIngressSpec},
                                   {"networking.v1.NetworkPolicyPeer", CheckPolicyPeer}};
  return kChecks;
}

}  // namespace scrim::fakes
