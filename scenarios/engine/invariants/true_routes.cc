#include "model/endpoints.h"
#include "model/service.h"
#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

/// It asks as a client would, and works the answer out from the objects, with no code of the
/// gateway. It covers the Services that have endpoints and that nothing restricts.
class RouteCheck final : public Invariant {
 public:
  explicit RouteCheck(const Scene& scene) : scene_(scene) {}

  std::string_view name() const override { return "true-routes"; }

  Result<void> AtRest() override {
    const gateway::Settings& settings = scene_.settings;
    if (settings.whitelist) return {};
    for (const auto& [key, object] : scene_.store.All(kube::kServices)) {
      const auto service = Typed(object, model::ReadService);
      if (!service || !settings.Watches(key.ns) || !IsOpen(*object)) continue;
      for (const model::Port& port : service->ports) {
        if (port.transport == model::Transport::kTcp) RETURN_IF_ERROR(Check(key, port));
      }
    }
    return {};
  }

 private:
  static bool IsOpen(const Json& service) {
    const Json& annotations = At(service, {"metadata", "annotations"});
    const Strings protocols{"", "HTTP", "HTTPS", "GRPC", "GRPCS"};
    return StringAt(service, {"spec", "type"}) != "ExternalName" &&
           std::ranges::count(protocols, StringAt(annotations, {"kuscia.secretflow/protocol"})) >
               0 &&
           StringAt(annotations, {"kuscia.secretflow/access-domain"}).empty() &&
           StringAt(service, {"metadata", "labels", "kuscia.secretflow/port-scope"}) != "Domain";
  }

  Result<void> Check(const kube::Key& service, const model::Port& port) const {
    const std::string host = fmt::format("{}.{}.svc:{}", service.name, service.ns, port.number);
    const std::set<std::string> ready = ReadyEndpoints(service, port.name);
    for (const auto& proxy : scene_.proxies) {
      const fakes::Outcome outcome = fakes::Route(proxy->config(), {.host = host});
      std::set<std::string> reached;
      for (const auto& [address, locality] : outcome.hosts) reached.insert(address.ToString());
      if (reached != ready)
        return Fail("on {}, {} reaches {}, and its ready endpoints are {}", proxy->name(), host,
                    Dump(reached), Dump(ready));
    }
    return {};
  }

  std::set<std::string> ReadyEndpoints(const kube::Key& service,
                                       const std::string& port_name) const {
    const bool slices = scene_.settings.UsesSlices();
    std::set<std::string> ready;
    for (const kube::ObjectPtr& object :
         scene_.store.In(slices ? kube::kEndpointSlices : kube::kEndpoints, service.ns)) {
      const auto endpoints =
          Typed(object, slices ? model::ReadEndpointSlice : model::ReadEndpoints);
      if (!endpoints || endpoints->ServiceKey() != service) continue;
      for (const model::Subset& subset : endpoints->subsets) {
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

  Scene scene_;
};

}  // namespace

std::unique_ptr<Invariant> TrueRoutes(const Scene& scene) {
  return std::make_unique<RouteCheck>(scene);
}

}  // namespace scrim::scenarios
