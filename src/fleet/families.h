#pragma once

#include "fleet/down_nodes.h"
#include "fleet/setbacks.h"
#include "kube/index.h"
#include "kube/informer.h"

namespace scrim::fleet {

/// The Fleet, or the set without one, at the head of a family.
struct Root {
  bool is_fleet = true;
  kube::Key key;

  auto operator<=>(const Root&) const = default;
};

/// The caches of Fleets, sets and servers, indexed by who owns whom.
class Families : Pinned {
 public:
  /// The caches outlive it.
  Families(Env env, kube::Api& api, kube::Informer<model::GameServer>& servers,
           kube::Informer<model::Node>& nodes);

  bool synced() const {
    return fleets_.synced() && sets_.synced() && servers_.synced() && nodes_.synced();
  }
  Handle OnSync(Task task) { return synced_.Subscribe(std::move(task)); }
  Handle OnChange(std::function<void(const Root&)> handler) {
    return changed_.Subscribe(std::move(handler));
  }

  std::vector<Root> Roots() const;

  /// Nothing if the root is gone or being deleted. The pointers are good until a cache changes.
  std::optional<Family> Find(const Root& root);

  /// How many servers have the Fleet's template, by the status of its sets.
  int UpToDate(const model::Fleet& fleet) const;

  void Recover(const model::GameServerSet& set);

  /// Takes an object from a reply. If it is too new to be in its cache, returns its version.
  std::optional<std::string> Learn(const kube::Resource& resource, const Json& object);
  bool HasSeen(const kube::Resource& resource, const std::string& version) const;

  kube::Informer<model::Fleet>& fleets() { return fleets_; }

 private:
  void OnSet(const model::GameServerSet* before, const model::GameServerSet* after);
  void OnServer(const model::GameServer* before, const model::GameServer* after);
  void File(const model::GameServer& server, int change);
  Member MemberOf(const model::GameServerSet& set);

  Runtime& runtime_;
  kube::Informer<model::Fleet> fleets_;
  kube::Informer<model::GameServerSet> sets_;
  kube::Informer<model::GameServer>& servers_;
  const kube::Informer<model::Node>& nodes_;
  kube::Index<std::string, kube::Key> sets_by_fleet_;  // By uid, as are the next three.
  std::map<std::string, Root> roots_by_set_;
  std::map<std::string, std::map<std::string, const model::GameServer*>> servers_by_set_;
  std::map<std::string, Setbacks> setbacks_;
  NodeLoads loads_;
  Signal<> synced_;
  Signal<const Root&> changed_;
  DownNodes down_nodes_;
  std::vector<Handle> subscriptions_;
};

}  // namespace scrim::fleet
