#include <fmt/ranges.h>

#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

class SoundPortsInvariant final : public Invariant {
 public:
  explicit SoundPortsInvariant(const InvariantContext& context) : context_(context) {}

  std::string_view name() const override { return "sound-ports"; }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    if (change.Is(kube::kPods)) return CheckHostPortConflicts(change);
    if (!change.Is(model::kGameServers) || !IsControllerWrite(change)) return {};
    if (change.Keeps({"spec", "ports"}) && change.Keeps({"status", "ports"})) return {};
    const auto before = TryDecode(change.before, model::ReadGameServer);
    const auto after = TryDecode(change.after, model::ReadGameServer);
    if (!before || !after || before->DevAddress()) return {};
    if (before->status.ports.empty())
      return after->status.ports.empty() ? Result<void>() : CheckDynamicPorts(*after);
    const auto is_published = [](const model::GamePort& port,
                                 const model::PublishedPort& published) {
      return port.PublicPort() == published.number;
    };
    const bool restores = std::ranges::equal(after->spec.ports, after->status.ports, is_published);
    if (before->status.ports == after->status.ports &&
        (before->spec.ports == after->spec.ports || restores))
      return {};
    return Fail("{} changed the published ports of {}", change.user, change.key.ToString());
  }

  Result<void> CheckSteadyState() override {
    gameserver::HostPortUsage expected;
    for (const auto& [key, object] : context_.store.All(model::kGameServers)) {
      const auto server = TryDecode(object, model::ReadGameServer);
      if (!server) continue;
      std::set<int> host_ports;
      for (const model::GamePort& port : server->spec.ports) {
        if (port.policy != model::PortPolicy::kNone) host_ports.insert(port.host_port);
      }
      for (const int port : host_ports) {
        for (const auto& [name, range] : context_.gameserver_settings.port_ranges) {
          if (range.Contains(port)) ++expected[port];
        }
      }
    }
    for (const gameserver::HostPortUsage& usage : context_.host_port_usage_per_replica()) {
      if (usage != expected)
        return Fail("a controller counts the host ports {}, and the servers hold {}", usage,
                    expected);
    }
    return {};
  }

 private:
  Result<void> CheckHostPortConflicts(const fakes::StoreChange& change) {
    for (const auto& node_port : ports_by_pod_[change.key]) used_node_ports_.erase(node_port);
    ports_by_pod_.erase(change.key);
    const auto pod = TryDecode(change.after, model::ReadPod);
    if (!pod || pod->node.empty() || pod->Finished()) return {};
    // A Pod that the scenario restores or binds itself is not checked.
    const bool scheduled =
        change.before != nullptr && StringAt(change.before, {"spec", "nodeName"}).empty();
    for (const model::Port& port : pod->host_ports) {
      ports_by_pod_[change.key].emplace_back(pod->node, port);
      const bool was_free = used_node_ports_.emplace(pod->node, port).second;
      if (was_free || !scheduled) continue;
      return Fail("Pod {} shares the host port {} on {}", change.key.ToString(), port.number,
                  pod->node);
    }
    return {};
  }

  Result<void> CheckDynamicPorts(const model::GameServer& server) const {
    std::set<std::pair<int, model::PortProtocol>> seen;
    for (const model::GamePort& port : server.spec.ports) {
      if (!port.HasDynamicHostPort()) continue;
      const auto range = context_.gameserver_settings.port_ranges.find(port.range);
      const bool in_range = range != context_.gameserver_settings.port_ranges.end() &&
                            range->second.Contains(port.host_port);
      const bool is_distinct = seen.emplace(port.host_port, port.protocol).second;
      if (in_range && is_distinct) continue;
      return Fail("{} publishes the port {} {}", server.meta.key.ToString(), port.host_port,
                  in_range ? "twice" : "from outside its range");
    }
    return {};
  }

  InvariantContext context_;
  std::set<std::pair<std::string, model::Port>> used_node_ports_;
  std::map<kube::Key, std::vector<std::pair<std::string, model::Port>>> ports_by_pod_;
};

}  // namespace

std::unique_ptr<Invariant> MakeSoundPortsInvariant(const InvariantContext& context) {
  return std::make_unique<SoundPortsInvariant>(context);
}

}  // namespace scrim::scenarios
