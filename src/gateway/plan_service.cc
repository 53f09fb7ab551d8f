#include "gateway/plan_service.h"

#include <algorithm>
#include <map>

#include "gateway/external_name.h"
#include "gateway/hosts.h"
#include "kube/names.h"

namespace scrim::gateway {
namespace {

using PlanOrRefusal = tl::expected<ServicePlan, kube::Event>;

std::vector<model::Port> TcpPortsOf(const model::Service& service) {
  std::vector<model::Port> ports;
  for (const model::Port& port : service.ports) {
    const bool repeated = std::ranges::count(ports, port.number, &model::Port::number) > 0;
    if (port.transport == model::Transport::kTcp && !repeated) ports.push_back(port);
  }
  return ports;
}

std::optional<std::set<std::string>> CallersOf(const model::Service& service) {
  if (ValueOf(service.labels, kPortScopeLabel) == "Domain") return std::set{service.meta.key.ns};
  const std::string list = ValueOf(service.annotations, kAccessDomainAnnotation);
  if (list.empty()) return std::nullopt;
  // A list of only commas and spaces names no caller, and so allows none.
  std::set<std::string> callers;
  for (const std::string& caller : Split(list, ',')) callers.emplace(Trim(caller));
  callers.erase("");
  return callers;
}

/// From the port's `appProtocol`: Kubernetes's own values, and those that are common elsewhere.
UpstreamProtocol DeclaredProtocol(const model::Service& service, const model::Port& port) {
  static const std::map<std::string, UpstreamProtocol> kProtocols{
      {"https", UpstreamProtocol::kHttps}, {"kubernetes.io/wss", UpstreamProtocol::kHttps},
      {"wss", UpstreamProtocol::kHttps},   {"grpc", UpstreamProtocol::kGrpc},
      {"grpcs", UpstreamProtocol::kGrpcs}, {"kubernetes.io/h2c", UpstreamProtocol::kH2c},
      {"h2c", UpstreamProtocol::kH2c},     {"http2", UpstreamProtocol::kH2c}};
  const auto service_port =
      std::ranges::find_if(service.ports, [&](const model::Port& one) { return one == port; });
  if (service_port == service.ports.end()) return UpstreamProtocol::kHttp;
  const auto known = kProtocols.find(Lowercase(service_port->app_protocol));
  return known == kProtocols.end() ? UpstreamProtocol::kHttp : known->second;
}

void AddHostNamesIn(const std::string& ns, const GatewaySettings& settings, Backend& backend) {
  const std::string name = fmt::format("{}.{}.svc", backend.service.name, ns);
  backend.names.insert(backend.names.end(), {name, name + "." + settings.cluster_domain});
}

// Names and namespaces contain neither `.` nor `:`, so two Services never get the same names here.
void AssignNames(Backend& backend, const std::vector<model::Port>& ports,
                 const GatewaySettings& settings) {
  const auto& [ns, name] = backend.service;
  const bool home = ns == settings.HomeNamespace();
  AddHostNamesIn(ns, settings, backend);
  if (home) backend.names.push_back(name);
  const std::string cluster = home ? "service-" + name : fmt::format("service-{}.{}", name, ns);
  for (const model::Port& port : ports) {
    backend.ports.push_back({port.number, backend.ports.empty()
                                              ? cluster
                                              : fmt::format("{}:{}", cluster, port.number)});
  }
}

kube::Event MasterNameConflict(const std::string& name) {
  return {"DomainConflict",
          fmt::format("{0}.{1}.svc belongs to the Service {1}/{0}; this one keeps its other names",
                      name, kMasterNamespace)};
}

tl::unexpected<kube::Event> Refuse(std::string reason, const std::string& cause) {
  return tl::unexpected(kube::Event{std::move(reason), cause + "; it is not routed"});
}

PlanOrRefusal TryToPlan(const model::Service& service, const ServiceContext& context,
                        const GatewaySettings& settings) {
  const kube::Key& key = service.meta.key;
  if (!kube::IsDnsLabel(key.name) || !kube::IsDnsLabel(key.ns)) {
    return Refuse("InvalidName", "its name and namespace must be lower-case DNS labels");
  }
  const std::string protocol = ValueOf(service.annotations, kProtocolAnnotation);
  const Strings annotated(kProtocolNames.begin(), kProtocolNames.end() - 1);
  const auto known = std::ranges::find(annotated, protocol);
  if (!protocol.empty() && known == annotated.end()) {
    return Refuse("InvalidProtocol",
                  fmt::format("protocol {} is not one of {}", Quote(protocol), Join(annotated)));
  }
  Backend backend{
      .service = key,
      .callers = CallersOf(service),
      .hash_header = key.name == "transport" ? "x-ptp-session-id" : "Kuscia-Session-Id"};
  ServicePlan plan;
  std::vector<model::Port> ports = TcpPortsOf(service);
  const bool external = service.type == model::ServiceType::kExternalName;
  if (ports.empty() && !(external && service.ports.empty()))
    return Refuse("NoTcpPort", "it has no TCP port");

  if (external) {
    if (const auto allowed = CheckExternalName(service.external_name, ports, settings); !allowed) {
      return Refuse("RefusedExternalName", allowed.error().message);
    }
    backend.external_name = service.external_name;
    for (const model::Port& port : ports)
      plan.hosts.push_back({{.address = {service.external_name, port.number}}});
    if (ports.empty()) {
      plan.warnings.push_back(
          {"NoTcpPort", "an ExternalName Service must list its ports; requests get 503"});
      ports.emplace_back();
      plan.hosts.emplace_back();
    }
  } else {
    plan.hosts = SelectHosts(ports, context, settings.whitelist, plan.warnings);
  }

  AssignNames(backend, ports, settings);
  for (std::size_t i = 0; i < ports.size(); ++i) {
    backend.ports[i].protocol = protocol.empty()
                                    ? DeclaredProtocol(service, ports[i])
                                    : static_cast<UpstreamProtocol>(known - annotated.begin());
  }
  if (settings.master && key.ns == settings.HomeNamespace() && key.ns != kMasterNamespace) {
    if (context.master_name_taken) {
      plan.warnings.push_back(MasterNameConflict(key.name));
    } else {
      AddHostNamesIn(kMasterNamespace, settings, backend);
    }
  }
  plan.backend = std::move(backend);
  return plan;
}

}  // namespace

ServicePlan PlanService(const model::Service& service, const ServiceContext& context,
                        const GatewaySettings& settings) {
  PlanOrRefusal plan = TryToPlan(service, context, settings);
  return plan ? std::move(*plan) : ServicePlan{.warnings = {std::move(plan.error())}};
}

}  // namespace scrim::gateway
