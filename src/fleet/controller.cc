#include "fleet/controller.h"

namespace scrim::fleet {
namespace {

/// A pass reads each server of its family and may write two statuses, so changes share one. The
/// more servers, the fewer passes, or the work would grow with their square.
Duration GatherTime(std::size_t servers) { return std::clamp<Duration>(50us * servers, 100ms, 1s); }

}  // namespace

Controller::Controller(Env env, kube::Api& api, kube::Informer<model::GameServer>& servers,
                       kube::Informer<model::Node>& nodes, kube::LeaderElection& election)
    : runtime_(env.runtime),
      servers_(servers),
      election_(election),
      families_(env, api, servers, nodes),
      autoscaling_(env, api, families_),
      gauges_(env.metrics),
      reconciler_(env, api, families_, std::bind_front(&Controller::Enqueue, this)),
      fleet_queue_(env, "fleet", JobFor(true)),
      set_queue_(env, "gameserverset", JobFor(false)) {
  subscriptions_.push_back(families_.OnChange(std::bind_front(&Controller::Enqueue, this)));
  subscriptions_.push_back(families_.OnSync([this] { Review(); }));
  subscriptions_.push_back(autoscaling_.scalers().OnSync([this] { Review(); }));
  subscriptions_.push_back(election_.OnChange([this] { Review(); }));
  subscriptions_.push_back(autoscaling_.scalers().OnChange(
      [this](const model::Autoscaler* before, const model::Autoscaler* after) {
        if (active_) gauges_.Show((after != nullptr ? after : before)->meta.key, after);
      }));
}

kube::WorkQueue::Job Controller::JobFor(bool is_fleet) {
  return [this, is_fleet](const kube::Key& key, kube::WorkQueue::Done done) {
    if (is_fleet) ReportFleet(key);
    if (active_) return reconciler_.Step({is_fleet, key}, std::move(done));
    done({});
    return Handle();
  };
}

void Controller::Enqueue(const Root& root) {
  if (!active_) return;
  gathered_.insert(root);
  if (gathering_) return;
  gathering_ = runtime_.After(GatherTime(servers_.objects().size()), [this] {
    gathering_ = {};
    for (const Root& due : std::exchange(gathered_, {}))
      (due.is_fleet ? fleet_queue_ : set_queue_).Add(due.key);
  });
}

void Controller::ReportFleet(const kube::Key& key) {
  const model::Fleet* fleet = active_ ? families_.fleets().Find(key) : nullptr;
  gauges_.Show(key, fleet, fleet != nullptr ? families_.UpToDate(*fleet) : 0);
}

void Controller::Review() {
  const bool active = synced() && election_.leading();
  if (std::exchange(active_, active) == active) return;
  reconciler_.Doubt();
  autoscaling_.SetActive(active);
  for (const Root& root : families_.Roots()) Enqueue(root);
  for (const auto& [key, fleet] : families_.fleets().objects()) ReportFleet(key);
  for (const auto& [key, scaler] : autoscaling_.scalers().objects())
    gauges_.Show(key, active ? &scaler : nullptr);
}

}  // namespace scrim::fleet
