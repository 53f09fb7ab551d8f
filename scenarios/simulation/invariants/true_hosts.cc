#include "model/endpoints.h"
#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

class TrueHostsInvariant final : public Invariant {
 public:
  explicit TrueHostsInvariant(const gateway::GatewaySettings& settings) : settings_(settings) {}

  std::string_view name() const override { return "true-hosts"; }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    if (change.Is(kube::kPods) || change.Is(model::kGameServers)) AddGameServerHosts(change);
    const bool slice = change.Is(kube::kEndpointSlices);
    if (change.after == nullptr || (!slice && !change.Is(kube::kEndpoints))) return {};
    const auto endpoints =
        Decode(change.after, slice ? model::ReadEndpointSlice : model::ReadEndpoints)
            .value_or(model::Endpoints());
    for (const model::EndpointSubset& subset : endpoints.subsets)
      AddReadyHosts(subset, ever_ready_[endpoints.ServiceKey()]);
    return {};
  }

  Result<void> AfterPush(const fakes::FakeProxy& proxy, const fakes::Push& push) override {
    if (push.type != xds::ResourceType::kEndpoints) return {};
    for (const std::string& cluster : push.names) {
      const auto assignment = proxy.config().assignments.find(cluster);
      if (assignment == proxy.config().assignments.end()) continue;
      for (const auto& [host, locality] : assignment->second) {
        if (!ever_ready_[ServiceOf(cluster)].contains(host)) {
          return Fail("{} has {} in {}, and it was never a ready TCP endpoint of that Service",
                      proxy.name(), host.ToString(), cluster);
        }
        if (settings_.whitelist && !settings_.whitelist->Allows(host.host, {host.port})) {
          return Fail("{} has {} in {}, and it is not in the whitelist", proxy.name(),
                      host.ToString(), cluster);
        }
      }
    }
    return {};
  }

 private:
  static void AddReadyHosts(const model::EndpointSubset& subset, std::set<HostPort>& ready) {
    for (const model::Endpoint& endpoint : subset.endpoints) {
      const std::optional<IpAddress> ip = IpAddress::Parse(endpoint.address);
      for (const model::Port& port : subset.ports) {
        if (ip && endpoint.ready && port.transport == model::Transport::kTcp)
          ready.insert({ip->ToString(), port.number});
      }
    }
  }

  /// A GameServer's hosts are its Pod's, or those that a development server names.
  void AddGameServerHosts(const fakes::StoreChange& change) {
    if (change.Keeps({"spec"}) && change.Keeps({"status", "podIPs"}) &&
        change.Keeps({"status", "podIP"}) &&
        change.Keeps({"metadata", "annotations", model::kDevAddressAnnotation}))
      return;
    model::EndpointSubset subset;
    const auto pod = change.Is(kube::kPods) ? TryDecode(change.after, model::ReadPod) : nullptr;
    if (pod) {
      subset.ports = pod->ports;
      for (const std::string& ip : pod->ips) subset.endpoints.push_back({ip});
    } else if (const std::string& address = StringAt(
                   change.object(), {"metadata", "annotations", model::kDevAddressAnnotation});
               !address.empty()) {
      subset.endpoints.push_back({address});
      for (const Json& port : At(change.object(), {"spec", "ports"}).elements())
        subset.ports.push_back({.number = port["hostPort"].number_or(0)});
    }
    if (subset.endpoints.empty()) return;
    AddReadyHosts(
        subset, ever_ready_[{"", fmt::format("gameserver-{}.{}", change.key.name, change.key.ns)}]);
  }

  /// Parses `service-<name>[.<namespace>][:<port>]`. A GameServer's key is its cluster's name.
  kube::Key ServiceOf(const std::string& cluster) const {
    if (cluster.starts_with("gameserver-")) return {"", cluster};
    const Strings parts = Split(Split(cluster.substr(cluster.find('-') + 1), ':')[0], '.');
    return {parts.size() > 1 ? parts[1] : settings_.HomeNamespace(), parts[0]};
  }

  const gateway::GatewaySettings& settings_;
  std::map<kube::Key, std::set<HostPort>> ever_ready_;
};

}  // namespace

std::unique_ptr<Invariant> MakeTrueHostsInvariant(const InvariantContext& context) {
  return std::make_unique<TrueHostsInvariant>(context.gateway_settings);
}

}  // namespace scrim::scenarios
