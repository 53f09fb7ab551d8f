#pragma once

#include <set>

#include "fleet/autoscaling.h"
#include "fleet/gauges.h"
#include "fleet/reconciler.h"
#include "kube/leader_election.h"

namespace scrim::fleet {

/// Runs Fleets, GameServerSets and FleetAutoscalers while it leads.
class Controller : Pinned {
 public:
  /// The arguments outlive it.
  Controller(Env env, kube::Api& api, kube::Informer<model::GameServer>& servers,
             kube::Informer<model::Node>& nodes, kube::LeaderElection& election);

  bool synced() const { return families_.synced() && autoscaling_.synced(); }

 private:
  kube::WorkQueue::Job JobFor(bool is_fleet);
  void Enqueue(const Root& root);
  void Review();
  void ReportFleet(const kube::Key& key);

  Runtime& runtime_;
  const kube::Informer<model::GameServer>& servers_;
  kube::LeaderElection& election_;
  Families families_;
  Autoscaling autoscaling_;
  Gauges gauges_;
  Reconciler reconciler_;
  bool active_ = false;
  std::set<Root> gathered_;
  Timer gathering_;
  kube::WorkQueue fleet_queue_;
  kube::WorkQueue set_queue_;
  std::vector<Handle> subscriptions_;
};

}  // namespace scrim::fleet
