#include "model/endpoints.h"
#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

class HostCheck final : public Invariant {
 public:
  explicit HostCheck(const gateway::Settings& settings) : settings_(settings) {}

  std::string_view name() const override { return "true-hosts"; }

  Result<void> AfterWrite(const fakes::Change& change) override {
    if (change.Is(kube::kPods) || change.Is(model::kGameServers)) RememberGame(change);
    const bool slice = change.Is(kube::kEndpointSlices);
    if (change.after == nullptr || (!slice && !change.Is(kube::kEndpoints))) return {};
    const auto endpoints =
        Decode(*change.after, slice ? model::ReadEndpointSlice : model::ReadEndpoints)
            .value_or(model::Endpoints());
    for (const model::Subset& subset : endpoints.subsets)
      Remember(subset, ever_ready_[endpoints.ServiceKey()]);
    return {};
  }

  Result<void> AfterPush(const fakes::FakeProxy& proxy, const fakes::Push& push) override {
    if (push.type != xds::Type::kEndpoints) return {};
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
  static void Remember(const model::Subset& subset, std::set<HostPort>& ready) {
    for (const model::Endpoint& endpoint : subset.endpoints) {
      const std::optional<IpAddress> ip = IpAddress::Parse(endpoint.address);
      for (const model::Port& port : subset.ports) {
        if (ip && endpoint.ready && port.transport == model::Transport::kTcp)
          ready.insert({ip->ToString(), port.number});
      }
    }
  }

  /// A GameServer's hosts are its Pod's, or those that a development server names.
  void RememberGame(const fakes::Change& change) {
    std::set<HostPort>& hosts =
        ever_ready_[{"", fmt::format("gameserver-{}.{}", change.key.name, change.key.ns)}];
    model::Subset subset;
    if (const auto pod =
            change.Is(kube::kPods) ? Typed(change.after, model::ReadPod) : std::nullopt) {
      subset.ports = pod->ports;
      for (const std::string& ip : pod->ips) subset.endpoints.push_back({ip});
    } else if (const std::string& address = StringAt(
                   change.object(), {"metadata", "annotations", model::kDevAddressAnnotation});
               !address.empty()) {
      subset.endpoints.push_back({address});
      for (const Json& port : At(change.object(), {"spec", "ports"}))
        subset.ports.push_back({.number = port.value("hostPort", 0)});
    }
    Remember(subset, hosts);
  }

  /// From `service-<name>[.<namespace>][:<port>]`. A GameServer's cluster is its own key.
  kube::Key ServiceOf(const std::string& cluster) const {
    if (cluster.starts_with("gameserver-")) return {"", cluster};
    const Strings parts = Split(Split(cluster.substr(cluster.find('-') + 1), ':')[0], '.');
    return {parts.size() > 1 ? parts[1] : settings_.Home(), parts[0]};
  }

  const gateway::Settings& settings_;
  std::map<kube::Key, std::set<HostPort>> ever_ready_;
};

}  // namespace

std::unique_ptr<Invariant> TrueHosts(const Scene& scene) {
  return std::make_unique<HostCheck>(scene.settings);
}

}  // namespace scrim::scenarios
