#include "fleet/controller.h"

#include "fleet/fleet_metrics.h"

namespace scrim::fleet {
namespace {

/// A pass may write two statuses, so changes are batched. The delay grows with the number of
/// servers, since a pass that scales down sorts the idle ones.
Duration BatchDelay(std::size_t servers) { return std::clamp<Duration>(50us * servers, 100ms, 1s); }

}  // namespace

Controller::Controller(Env env, kube::Api& api, kube::Informer<model::GameServer>& servers,
                       kube::Informer<model::Node>& nodes, kube::LeaderElection& election,
                       http::Client* webhooks, const model::FeatureGates& gates)
    : runtime_(env.runtime),
      servers_(servers),
      election_(election),
      cache_(env, api, servers, nodes),
      autoscaler_controller_(env, api, cache_, servers, webhooks, gates),
      reconciler_(env, api, cache_, std::bind_front(&Controller::Enqueue, this)),
      fleet_queue_(env, "fleet", JobFor(true)),
      set_queue_(env, "gameserverset", JobFor(false)) {
  subscriptions_.push_back(cache_.OnChange(std::bind_front(&Controller::Enqueue, this)));
  subscriptions_.push_back(cache_.OnSync([this] { UpdateActive(); }));
  subscriptions_.push_back(autoscaler_controller_.autoscalers().OnSync([this] { UpdateActive(); }));
  subscriptions_.push_back(election_.OnChange([this] { UpdateActive(); }));
  subscriptions_.push_back(
      env.metrics.BeforeExport([this, &metrics = env.metrics] { SetGauges(metrics); }));
}

kube::WorkQueue::Job Controller::JobFor(bool is_fleet) {
  return [this, is_fleet](const kube::Key& key) {
    return active_ ? reconciler_.Reconcile({is_fleet, key}) : Result<void>();
  };
}

void Controller::Enqueue(const FleetOrSetKey& root) {
  if (!active_) return;
  batch_.insert(root);
  if (batch_timer_) return;
  batch_timer_ = runtime_.After(BatchDelay(servers_.objects().size()), [this] {
    batch_timer_ = {};
    for (const FleetOrSetKey& due : std::exchange(batch_, {}))
      (due.is_fleet ? fleet_queue_ : set_queue_).Add(due.key);
  });
}

// Only the leader reports, so that a sum over replicas is right.
void Controller::SetGauges(Metrics& metrics) {
  ClearFleetGauges(metrics);
  if (!active_) return;
  for (const auto& [key, fleet] : cache_.fleets().objects())
    SetFleetGauges(fleet, cache_.UpdatedReplicas(fleet), metrics);
  for (const auto& [key, autoscaler] : autoscaler_controller_.autoscalers().objects())
    SetAutoscalerGauges(autoscaler, metrics);
}

void Controller::UpdateActive() {
  const bool active = synced() && election_.leading();
  if (active == active_) return;
  active_ = active;
  reconciler_.RequireRelist();
  autoscaler_controller_.SetActive(active);
  for (const FleetOrSetKey& root : cache_.Roots()) Enqueue(root);
}

}  // namespace scrim::fleet
