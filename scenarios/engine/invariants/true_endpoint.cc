#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

/// A Pod may go, or a node change, while a write is under way, so this judges by what has been so.
class EndpointCheck final : public Invariant {
 public:
  std::string_view name() const override { return "true-endpoint"; }

  Result<void> AfterWrite(const fakes::Change& change) override {
    if (change.after == nullptr) {
      const auto forgotten =
          change.Is(model::kGameServers) ? gone_.Add(kube::UidOf(*change.before)) : std::nullopt;
      if (forgotten) pods_.erase(*forgotten);
      return {};
    }
    if (change.Is(kube::kNodes)) {
      for (const Json& entry : At(*change.after, {"status", "addresses"}))
        addresses_.emplace(change.key.name, StringAt(entry, {"address"}));
    } else if (change.Is(kube::kPods)) {
      for (const kube::Owner& owner : kube::OwnersOf(*change.after)) {
        if (owner.kind == model::kGameServers.kind) pods_[owner.uid] = change.after;
      }
    } else if (change.Is(model::kGameServers) && ByController(change) &&
               StateOf(change.after) == "Ready" && StateOf(change.before) != "Ready") {
      const auto server = Typed(change.after, model::ReadGameServer);
      if (const Result<void> held =
              server && !server->DevAddress() ? Check(*server) : Result<void>();
          !held)
        return Fail("{} became Ready, but {}", change.key.ToString(), held.error().message);
    }
    return {};
  }

 private:
  Result<void> Check(const model::GameServer& server) {
    const model::GameServerStatus& status = server.status;
    const auto pod = Typed(pods_[server.meta.uid], model::ReadPod);
    if (!pod || pod->node != status.node)
      return Fail("it has no Pod on the node {}", Quote(status.node));
    if (!addresses_.contains({status.node, status.address}))
      return Fail("{} never had the address {}", status.node, Quote(status.address));
    if (status.ports.size() != server.spec.ports.size())
      return Fail("it does not publish each of its ports");
    for (std::size_t i = 0; i < status.ports.size(); ++i) {
      const int number = status.ports[i].number;
      const model::PortPolicy policy = server.spec.ports[i].policy;
      const bool on_host = std::ranges::count(pod->host_ports, number, &model::Port::number) > 0;
      const bool in_pod = std::ranges::count(pod->ports, number, &model::Port::number) > 0;
      const bool open = policy == model::PortPolicy::kNone
                            ? in_pod
                            : on_host && (in_pod || policy != model::PortPolicy::kPassthrough);
      if (number != 0 && !open) return Fail("its Pod does not have the port {}", number);
    }
    return {};
  }

  std::set<std::pair<std::string, std::string>> addresses_;
  std::map<std::string, kube::ObjectPtr> pods_;  // The last of each server, by its uid.
  fakes::Recent<std::string> gone_;
};

}  // namespace

std::unique_ptr<Invariant> TrueEndpoint() { return std::make_unique<EndpointCheck>(); }

}  // namespace scrim::scenarios
