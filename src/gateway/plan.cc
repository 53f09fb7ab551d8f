#include "gateway/plan.h"

#include <algorithm>

#include "gateway/external_name.h"
#include "gateway/hosts.h"
#include "kube/names.h"

namespace scrim::gateway {
namespace {

using Refusable = tl::expected<Plan, kube::Notice>;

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
  // A list of only commas and spaces names nobody, and so lets nobody in.
  std::set<std::string> callers;
  for (const std::string& caller : Split(list, ',')) callers.emplace(Trim(caller));
  callers.erase("");
  return callers;
}

// Names and namespaces hold neither `.` nor `:`, so no two Services can get the same names here.
void Name(Backend& backend, const std::vector<model::Port>& ports, bool home) {
  const auto& [ns, name] = backend.service;
  backend.names = {fmt::format("{}.{}.svc", name, ns)};
  if (home) backend.names.push_back(name);
  const std::string cluster = home ? "service-" + name : fmt::format("service-{}.{}", name, ns);
  for (const model::Port& port : ports) {
    backend.ports.push_back({port.number, backend.ports.empty()
                                              ? cluster
                                              : fmt::format("{}:{}", cluster, port.number)});
  }
}

void AddMasterName(Backend& backend, bool taken, std::vector<kube::Notice>& warnings) {
  const std::string name = fmt::format("{}.{}.svc", backend.service.name, kMasterNamespace);
  if (!taken) return backend.names.push_back(name);
  warnings.push_back({"DomainConflict",
                      fmt::format("{} belongs to the Service {}/{}; this one keeps its other names",
                                  name, kMasterNamespace, backend.service.name)});
}

tl::unexpected<kube::Notice> Refuse(std::string reason, const std::string& cause) {
  return tl::unexpected(kube::Notice{std::move(reason), cause + "; it is not routed"});
}

Refusable TryToPlan(const model::Service& service, const Surroundings& surroundings,
                    const Settings& settings) {
  const kube::Key& key = service.meta.key;
  if (!kube::IsDnsLabel(key.name) || !kube::IsDnsLabel(key.ns)) {
    return Refuse("InvalidName", "its name and namespace must be lower-case DNS labels");
  }
  const std::string protocol = ValueOf(service.annotations, kProtocolAnnotation);
  const auto known =
      std::ranges::find(kProtocolNames, protocol.empty() ? kProtocolNames[0] : protocol);
  if (known == kProtocolNames.end()) {
    return Refuse("InvalidProtocol", fmt::format("protocol {} is not one of {}", Quote(protocol),
                                                 Join(kProtocolNames)));
  }
  Backend backend{
      .service = key,
      .protocol = static_cast<Protocol>(known - kProtocolNames.begin()),
      .callers = CallersOf(service),
      .hash_header = key.name == "transport" ? "x-ptp-session-id" : "Kuscia-Session-Id"};
  Plan plan;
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
    plan.hosts = SelectHosts(ports, surroundings, settings.whitelist, plan.warnings);
  }

  const bool home = key.ns == settings.Home();
  Name(backend, ports, home);
  if (settings.master && home && key.ns != kMasterNamespace) {
    AddMasterName(backend, surroundings.master_name_taken, plan.warnings);
  }
  plan.backend = std::move(backend);
  return plan;
}

}  // namespace

Plan PlanService(const model::Service& service, const Surroundings& surroundings,
                 const Settings& settings) {
  Refusable plan = TryToPlan(service, surroundings, settings);
  return plan ? std::move(*plan) : Plan{.warnings = {std::move(plan.error())}};
}

}  // namespace scrim::gateway
