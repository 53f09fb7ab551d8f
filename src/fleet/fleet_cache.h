#pragma once

#include "fleet/allocation_totals.h"
#include "fleet/build_failures.h"
#include "fleet/cordoned_nodes.h"
#include "fleet/down_nodes.h"
#include "fleet/replacement_backoff.h"
#include "kube/index.h"
#include "kube/informer.h"

namespace scrim::fleet {

/// Identifies a Fleet, or a GameServerSet that has no Fleet.
struct FleetOrSetKey {
  bool is_fleet = true;
  kube::Key key;

  auto operator<=>(const FleetOrSetKey&) const = default;
};

/// The caches of Fleets, sets and servers, indexed by who owns whom.
class FleetCache : NonCopyable {
 public:
  /// The caches outlive it.
  FleetCache(Env env, kube::Api& api, kube::Informer<model::GameServer>& servers,
             kube::Informer<model::Node>& nodes);

  bool synced() const {
    return fleets_.synced() && sets_.synced() && servers_.synced() && nodes_.synced();
  }
  Handle OnSync(Task task) { return synced_.Subscribe(std::move(task)); }
  Handle OnChange(std::function<void(const FleetOrSetKey&)> handler) {
    return changed_.Subscribe(std::move(handler));
  }

  std::vector<FleetOrSetKey> Roots() const;

  /// Nothing if the root is gone or being deleted. The pointers are good until a cache changes.
  std::optional<FleetSnapshot> Find(const FleetOrSetKey& root);

  /// How many servers have the Fleet's template, by the status of its sets.
  int UpdatedReplicas(const model::Fleet& fleet) const;

  void ClearFailure(const model::GameServerSet& set);

  /// Stores an object from a reply. Returns its version if it is too new to be in its cache.
  std::optional<std::string> AcceptWriteReply(const kube::Resource& resource, const Json& object);
  bool HasSeen(const kube::Resource& resource, const std::string& version) const;

  kube::Informer<model::Fleet>& fleets() { return fleets_; }

 private:
  void OnNodesChanged();
  void OnFleet(const model::Fleet* before, const model::Fleet* after);
  void OnSet(const model::GameServerSet* before, const model::GameServerSet* after);
  void OnServer(const model::GameServer* before, const model::GameServer* after);
  void IndexServer(const model::GameServer& server, int change);
  const model::GameServerSet* SetOf(const model::GameServer& server) const;
  const SetServers& ServersOf(const model::GameServerSet& set) const;
  SetSnapshot SnapshotOf(const model::GameServerSet& set);
  std::optional<int> CountAllocated(const kube::Meta& fleet) const;

  Runtime& runtime_;
  kube::Informer<model::Fleet> fleets_;
  kube::Informer<model::GameServerSet> sets_;
  kube::Informer<model::GameServer>& servers_;
  const kube::Informer<model::Node>& nodes_;
  kube::Index<std::string, kube::Key> sets_by_fleet_;  // By uid, as are the next four.
  std::map<std::string, kube::Key> set_keys_;
  std::map<kube::Key, SetServers> servers_by_set_;  // By the set's namespace and uid.
  std::map<std::string, ReplacementBackoff> backoffs_;
  std::map<std::string, BuildFailures> build_failures_;
  NodeLoads loads_;
  Signal<> synced_;
  Signal<const FleetOrSetKey&> changed_;
  DownNodes down_nodes_;
  CordonedNodes cordoned_nodes_;
  AllocationTotals allocations_;
  std::vector<Handle> subscriptions_;
};

}  // namespace scrim::fleet
