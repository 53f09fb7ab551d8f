#include "gateway/plan_game_server.h"

#include "model/pinned_ports.h"

namespace scrim::gateway {
namespace {

/// Skips local addresses, because anyone who can write the GameServer can also write its status.
model::EndpointSubset SubsetOf(const model::GameServer& server, const model::GamePort& port) {
  const bool development = server.DevAddress().has_value();
  model::EndpointSubset subset{{{.number = development ? port.host_port : port.container_port}}};
  for (const model::NodeAddress& address : server.status.addresses) {
    const std::optional<IpAddress> ip = IpAddress::Parse(address.address);
    if (!ip || ip->IsLocal() || (!development && address.type != model::kPodAddress)) continue;
    subset.endpoints.push_back({.address = address.address});
    break;
  }
  return subset;
}

}  // namespace

kube::Key PlanKeyOf(const model::GameServer& server) {
  return {server.meta.key.ns, "gameserver/" + server.meta.key.name};
}

std::optional<ServicePlan> PlanGameServer(const model::GameServer& server,
                                          const GatewaySettings& settings) {
  const auto port = server.GatewayPort();
  auto pinned = port ? model::PortsToRestore(server) : std::nullopt;
  if (pinned) {  // The Pod has the pinned ports, so plan with those.
    model::GameServer restored = server;
    restored.spec.ports = std::move(*pinned);
    return PlanGameServer(restored, settings);
  }
  const auto& [ns, name] = server.meta.key;
  if (!port || !settings.Watches(ns) || settings.game_domain.empty()) return std::nullopt;
  if (!*port)
    return ServicePlan{
        .warnings = {{"InvalidGatewayPort", port->error().message + "; it is not routed"}}};
  if (server.Ended() || server.status.address.empty()) return ServicePlan();

  const model::Endpoints endpoints{.subsets = {SubsetOf(server, **port)}};
  model::Service service{
      .meta = {{ns, "game"}}, .labels = server.labels, .annotations = server.annotations};
  service.ports.push_back({endpoints.subsets[0].ports[0]});
  ServicePlan plan = PlanService(
      service, {{&endpoints}, [&server](const std::string&) { return &server.labels; }}, settings);
  if (plan.backend) {
    plan.backend->service = PlanKeyOf(server);
    plan.backend->names = {fmt::format("{}.{}.{}", name, ns, settings.game_domain)};
    plan.backend->ports[0].cluster = fmt::format("gameserver-{}.{}", name, ns);
  }
  return plan;
}

}  // namespace scrim::gateway
