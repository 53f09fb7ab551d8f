#include "model/endpoints.h"
#include "model/service.h"
#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

/// Routes a request as a client would, and computes the expected hosts from the objects, without
/// the gateway's code. It covers the Services that have endpoints and no access restriction.
class TrueRoutesInvariant final : public Invariant {
 public:
  explicit TrueRoutesInvariant(const InvariantContext& context) : context_(context) {}

  std::string_view name() const override { return "true-routes"; }

  Result<void> CheckSteadyState() override {
    const gateway::GatewaySettings& settings = context_.gateway_settings;
    if (settings.whitelist) return {};
    std::map<kube::Key, EndpointObjects> by_service;
    for (const auto& [key, object] : context_.store.All(settings.EndpointsResource())) {
      const auto endpoints = TryDecode(
          object, settings.UsesSlices() ? model::ReadEndpointSlice : model::ReadEndpoints);
      if (endpoints) by_service[endpoints->ServiceKey()].push_back(endpoints);
    }
    for (const auto& [key, object] : context_.store.All(kube::kServices)) {
      const auto service = TryDecode(object, model::ReadService);
      if (!service || !settings.Watches(key.ns) || !IsUnrestricted(object)) continue;
      for (const model::Port& port : service->ports) {
        if (port.transport != model::Transport::kTcp) continue;
        RETURN_IF_ERROR(Check(key, port, ReadyEndpoints(by_service[key], port.name)));
      }
    }
    return {};
  }

 private:
  using EndpointObjects = std::vector<std::shared_ptr<const model::Endpoints>>;

  static bool IsUnrestricted(const Json& service) {
    const Json& annotations = At(service, {"metadata", "annotations"});
    const Strings protocols{"", "HTTP", "HTTPS", "GRPC", "GRPCS"};
    return StringAt(service, {"spec", "type"}) != "ExternalName" &&
           std::ranges::count(protocols, StringAt(annotations, {"kuscia.secretflow/protocol"})) >
               0 &&
           StringAt(annotations, {"kuscia.secretflow/access-domain"}).empty() &&
           StringAt(service, {"metadata", "labels", "kuscia.secretflow/port-scope"}) != "Domain";
  }

  Result<void> Check(const kube::Key& service, const model::Port& port,
                     const std::set<std::string>& ready) const {
    const std::string host = fmt::format("{}.{}.svc:{}", service.name, service.ns, port.number);
    for (const auto& proxy : context_.proxies) {
      const fakes::RoutingResult outcome = fakes::Route(proxy->config(), {.host = host});
      std::set<std::string> reached;
      for (const auto& [address, locality] : outcome.hosts) reached.insert(address.ToString());
      if (reached != ready)
        return Fail("on {}, {} reaches {}, and its ready endpoints are {}", proxy->name(), host,
                    Dump(reached), Dump(ready));
    }
    return {};
  }

  static std::set<std::string> ReadyEndpoints(const EndpointObjects& objects,
                                              const std::string& port_name) {
    std::set<std::string> ready;
    for (const auto& endpoints : objects) {
      for (const model::EndpointSubset& subset : endpoints->subsets) {
        const auto port = std::ranges::find(subset.ports, port_name, &model::Port::name);
        if (port == subset.ports.end() || port->transport != model::Transport::kTcp) continue;
        for (const model::Endpoint& endpoint : subset.endpoints) {
          const std::optional<IpAddress> ip = IpAddress::Parse(endpoint.address);
          if (ip && endpoint.ready) ready.insert(HostPort{ip->ToString(), port->number}.ToString());
        }
      }
    }
    return ready;
  }

  InvariantContext context_;
};

}  // namespace

std::unique_ptr<Invariant> MakeTrueRoutesInvariant(const InvariantContext& context) {
  return std::make_unique<TrueRoutesInvariant>(context);
}

}  // namespace scrim::scenarios
