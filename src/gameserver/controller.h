#pragma once

#include <memory>
#include <vector>

#include "gameserver/census.h"
#include "gameserver/reconciler.h"
#include "kube/index.h"
#include "kube/leader_election.h"

namespace scrim::gameserver {

/// Runs GameServers: follows them, their Pods and the Nodes, and while it leads, takes a step for
/// each that a change touches. A standby keeps the same caches and port books.
class Controller : Pinned {
 public:
  /// The arguments outlive it.
  Controller(Env env, kube::Api& api, Caches& caches, kube::LeaderElection& election,
             const Settings& settings, const CloudProduct& product);

  bool synced() const { return servers_.synced() && pods_.synced() && nodes_.synced(); }
  std::optional<PortBooks> port_books() const { return ports_->books(); }

 private:
  void OnServer(const model::GameServer* before, const model::GameServer* after);
  void OnPod(const model::GamePod* before, const model::GamePod* after);
  void OnNode(const model::Node* before, const model::Node* after);
  void Enqueue(const kube::Key& key);
  void Review();

  Servers& servers_;
  Nodes& nodes_;
  kube::LeaderElection& election_;
  kube::Informer<model::GamePod> pods_;
  kube::Index<std::string, kube::Key> pods_by_node_;
  std::unique_ptr<PortAllocator> ports_;
  Census census_;
  bool active_ = false;
  kube::WorkQueue queue_;
  Reconciler reconciler_;
  std::vector<Handle> subscriptions_;
};

}  // namespace scrim::gameserver
