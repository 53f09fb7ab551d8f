#pragma once

#include <memory>
#include <vector>

#include "gameserver/game_server_metrics.h"
#include "gameserver/node_metrics.h"
#include "gameserver/reconciler.h"
#include "kube/index.h"
#include "kube/leader_election.h"

namespace scrim::gameserver {

/// Watches GameServers, their Pods and the Nodes, and while it leads, reconciles each server that a
/// change affects. A standby keeps the same caches and host port usage.
class Controller : NonCopyable {
 public:
  /// The arguments outlive it.
  Controller(Env env, kube::Api& api, SharedInformers& informers, kube::LeaderElection& election,
             const GameServerSettings& settings, const CloudProduct& product);

  bool synced() const { return servers_.synced() && pods_.synced() && nodes_.synced(); }
  std::optional<HostPortUsage> host_port_usage() const { return ports_->usage(); }

 private:
  Future<Result<void>> Reconcile(const kube::Key& key);
  void OnServer(const model::GameServer* before, const model::GameServer* after);
  void OnPod(const model::GamePod* before, const model::GamePod* after);
  void OnNode(const model::Node* before, const model::Node* after);
  void Enqueue(const kube::Key& key);
  void UpdateActive();

  ServerInformer& servers_;
  NodeInformer& nodes_;
  kube::LeaderElection& election_;
  kube::Informer<model::GamePod> pods_;
  kube::Index<std::string, kube::Key> pods_by_node_;
  std::unique_ptr<PortAllocator> ports_;
  GameServerMetrics metrics_;
  NodeMetrics node_metrics_;
  bool active_ = false;
  kube::WorkQueue queue_;
  Reconciler reconciler_;
  std::vector<Handle> subscriptions_;
};

}  // namespace scrim::gameserver
