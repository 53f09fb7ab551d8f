#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

/// A Pod may be deleted, or a node may change, while a write is in flight, so past states count
/// too.
class TrueEndpointInvariant final : public Invariant {
 public:
  std::string_view name() const override { return "true-endpoint"; }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    if (change.after == nullptr) {
      if (!change.Is(model::kGameServers)) return {};
      const auto forgotten = deleted_server_uids_.Add(kube::UidOf(change.before));
      if (forgotten) latest_pods_.erase(*forgotten);
      return {};
    }
    if (change.Is(kube::kNodes)) {
      for (const Json& entry : At(change.after, {"status", "addresses"}).elements())
        node_addresses_ever_seen_.emplace(change.key.name, StringAt(entry, {"address"}));
    } else if (change.Is(kube::kPods)) {
      for (const kube::Owner& owner : kube::OwnersOf(change.after)) {
        if (owner.kind == model::kGameServers.kind) latest_pods_[owner.uid] = change.after;
      }
    } else if (change.Is(model::kGameServers) && IsControllerWrite(change) &&
               StateOf(change.after) == "Ready" && StateOf(change.before) != "Ready") {
      const auto server = TryDecode(change.after, model::ReadGameServer);
      if (!server || server->DevAddress()) return {};
      if (const Result<void> result = Check(*server); !result)
        return Fail("{} became Ready, but {}", change.key.ToString(), result.error().message);
    }
    return {};
  }

 private:
  Result<void> Check(const model::GameServer& server) {
    const model::GameServerStatus& status = server.status;
    const auto pod = TryDecode(latest_pods_[server.meta.uid], model::ReadPod);
    if (!pod || pod->node != status.node)
      return Fail("it has no Pod on the node {}", Quote(status.node));
    if (!node_addresses_ever_seen_.contains({status.node, status.address}))
      return Fail("{} never had the address {}", status.node, Quote(status.address));
    if (status.ports.size() != server.spec.ports.size())
      return Fail("it does not publish each of its ports");
    for (std::size_t i = 0; i < status.ports.size(); ++i) {
      const int number = status.ports[i].number;
      const model::PortPolicy policy = server.spec.ports[i].policy;
      const bool on_host = std::ranges::count(pod->host_ports, number, &model::Port::number) > 0;
      const bool in_pod = std::ranges::count(pod->ports, number, &model::Port::number) > 0;
      const bool exposed = policy == model::PortPolicy::kNone
                               ? in_pod
                               : on_host && (in_pod || policy != model::PortPolicy::kPassthrough);
      if (number != 0 && !exposed) return Fail("its Pod does not have the port {}", number);
    }
    return {};
  }

  std::set<std::pair<std::string, std::string>> node_addresses_ever_seen_;
  std::map<std::string, Json> latest_pods_;  // By the server's uid.
  fakes::RecentSet<std::string> deleted_server_uids_;
};

}  // namespace

std::unique_ptr<Invariant> MakeTrueEndpointInvariant() {
  return std::make_unique<TrueEndpointInvariant>();
}

}  // namespace scrim::scenarios
