#pragma once

#include <set>

#include "fleet/autoscaler_controller.h"
#include "fleet/reconciler.h"
#include "kube/leader_election.h"

namespace scrim::fleet {

/// Runs Fleets, GameServerSets and FleetAutoscalers while it leads.
class Controller : NonCopyable {
 public:
  /// The arguments outlive it. Without `webhooks`, each call of an autoscaler's webhook fails.
  Controller(Env env, kube::Api& api, kube::Informer<model::GameServer>& servers,
             kube::Informer<model::Node>& nodes, kube::LeaderElection& election,
             http::Client* webhooks, const model::FeatureGates& gates);

  bool synced() const { return cache_.synced() && autoscaler_controller_.synced(); }

 private:
  kube::WorkQueue::Job JobFor(bool is_fleet);
  void Enqueue(const FleetOrSetKey& root);
  void UpdateActive();
  void SetGauges(Metrics& metrics);

  Runtime& runtime_;
  const kube::Informer<model::GameServer>& servers_;
  kube::LeaderElection& election_;
  FleetCache cache_;
  AutoscalerController autoscaler_controller_;
  Reconciler reconciler_;
  bool active_ = false;
  std::set<FleetOrSetKey> batch_;
  Timer batch_timer_;
  kube::WorkQueue fleet_queue_;
  kube::WorkQueue set_queue_;
  std::vector<Handle> subscriptions_;
};

}  // namespace scrim::fleet
