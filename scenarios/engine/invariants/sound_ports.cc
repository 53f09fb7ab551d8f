#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

class PortCheck final : public Invariant {
 public:
  explicit PortCheck(const Scene& scene) : scene_(scene) {}

  std::string_view name() const override { return "sound-ports"; }

  Result<void> AfterWrite(const fakes::Change& change) override {
    if (change.Is(kube::kPods)) return CheckNode(change);
    if (!change.Is(model::kGameServers) || !ByController(change)) return {};
    if (change.Keeps({"spec", "ports"}) && change.Keeps({"status", "ports"})) return {};
    const auto before = Typed(change.before, model::ReadGameServer);
    const auto after = Typed(change.after, model::ReadGameServer);
    if (!before || !after || before->DevAddress()) return {};
    if (before->status.ports.empty())
      return after->status.ports.empty() ? Result<void>() : CheckPicks(*after);
    const auto is_published = [](const model::GamePort& port,
                                 const model::PublishedPort& published) {
      return port.Published() == published.number;
    };
    const bool restores = std::ranges::equal(after->spec.ports, after->status.ports, is_published);
    if (before->status.ports == after->status.ports &&
        (before->spec.ports == after->spec.ports || restores))
      return {};
    return Fail("{} changed the published ports of {}", change.user, change.key.ToString());
  }

  Result<void> AtRest() override {
    gameserver::PortBooks recount;
    for (const auto& [key, object] : scene_.store.All(model::kGameServers)) {
      const auto server = Typed(object, model::ReadGameServer);
      if (!server) continue;
      std::set<int> held;
      for (const model::GamePort& port : server->spec.ports) {
        if (port.policy != model::PortPolicy::kNone) held.insert(port.host_port);
      }
      for (const int port : held) {
        for (const auto& [name, range] : scene_.gameservers.port_ranges) {
          if (range.Contains(port)) ++recount[port];
        }
      }
    }
    for (const gameserver::PortBooks& books : scene_.port_books()) {
      if (books != recount)
        return Fail("a controller's books hold {}, and the servers {}", Dump(books), Dump(recount));
    }
    return {};
  }

 private:
  Result<void> CheckNode(const fakes::Change& change) {
    for (const auto& place : held_[change.key]) taken_.erase(place);
    held_.erase(change.key);
    const auto pod = Typed(change.after, model::ReadPod);
    if (!pod || pod->node.empty() || pod->Finished()) return {};
    // What a scenario restores or binds itself is as it is.
    const bool scheduled =
        change.before != nullptr && StringAt(*change.before, {"spec", "nodeName"}).empty();
    for (const model::Port& port : pod->host_ports) {
      if (taken_.insert(held_[change.key].emplace_back(pod->node, port)).second || !scheduled)
        continue;
      return Fail("Pod {} shares the host port {} on {}", change.key.ToString(), port.number,
                  pod->node);
    }
    return {};
  }

  Result<void> CheckPicks(const model::GameServer& server) const {
    std::set<std::pair<int, model::PortProtocol>> seen;
    for (const model::GamePort& port : server.spec.ports) {
      if (!port.IsPicked()) continue;
      const auto range = scene_.gameservers.port_ranges.find(port.range);
      const bool in_range =
          range != scene_.gameservers.port_ranges.end() && range->second.Contains(port.host_port);
      if (in_range && seen.emplace(port.host_port, port.protocol).second) continue;
      return Fail("{} publishes the port {} {}", server.meta.key.ToString(), port.host_port,
                  in_range ? "twice" : "from outside its range");
    }
    return {};
  }

  Scene scene_;
  std::set<std::pair<std::string, model::Port>> taken_;
  std::map<kube::Key, std::vector<std::pair<std::string, model::Port>>> held_;
};

}  // namespace

std::unique_ptr<Invariant> SoundPorts(const Scene& scene) {
  return std::make_unique<PortCheck>(scene);
}

}  // namespace scrim::scenarios
