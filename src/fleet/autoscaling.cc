#include "fleet/autoscaling.h"

#include "fleet/scaling.h"

namespace scrim::fleet {
namespace {

/// A conflict comes only from a dry run, since these writes name no version.
Result<void> OutcomeOf(const kube::Reply& reply, const char* purpose) {
  if (reply || kube::Failed(reply, kube::Status::kNotFound) ||
      kube::Failed(reply, kube::Status::kConflict))
    return {};
  return Fail("cannot {}: {}", purpose, reply.error().message);
}

}  // namespace

Autoscaling::Autoscaling(Env env, kube::Api& api, Families& families)
    : env_(env),
      api_(api),
      families_(families),
      scalers_(env, api, {{model::kAutoscalers}}, model::ReadAutoscaler),
      events_(env, api, "fleetautoscaler-controller"),
      queue_(env, "fleetautoscaler", std::bind_front(&Autoscaling::Apply, this)),
      scaler_changes_(scalers_.OnChange(std::bind_front(&Autoscaling::OnScaler, this))),
      fleet_changes_(families.fleets().OnChange(std::bind_front(&Autoscaling::OnFleet, this))) {}

void Autoscaling::SetActive(bool active) {
  active_ = active;
  for (const auto& [key, scaler] : scalers_.objects()) queue_.Add(key);
}

void Autoscaling::OnScaler(const model::Autoscaler* before, const model::Autoscaler* after) {
  if (after == nullptr) {
    timers_.erase(before->meta.key);
    complaints_.erase(before->meta.key);
  }
  if (before != nullptr && after != nullptr && before->generation == after->generation &&
      before->meta.uid == after->meta.uid)
    return;
  for (const model::Autoscaler* scaler : {before, after}) {
    if (scaler != nullptr) EnqueueScalersOf({scaler->meta.key.ns, scaler->fleet});
  }
}

void Autoscaling::OnFleet(const model::Fleet* before, const model::Fleet* after) {
  if (before == nullptr) EnqueueScalersOf(after->meta.key);
}

void Autoscaling::EnqueueScalersOf(const kube::Key& fleet) {
  for (const auto& [key, scaler] : scalers_.objects()) {
    if (scaler.fleet == fleet.name && key.ns == fleet.ns) queue_.Add(key);
  }
}

// Times have whole seconds, so the name decides between two that were applied together.
const model::Autoscaler& Autoscaling::OldestOnFleetOf(const model::Autoscaler& scaler) const {
  const model::Autoscaler* oldest = &scaler;
  for (const auto& [key, other] : scalers_.objects()) {
    if (other.fleet == scaler.fleet && key.ns == scaler.meta.key.ns && !other.meta.deleting &&
        std::tie(other.created, key) < std::tie(oldest->created, oldest->meta.key))
      oldest = &other;
  }
  return *oldest;
}

Handle Autoscaling::Apply(const kube::Key& key, kube::WorkQueue::Done done) {
  const model::Autoscaler* scaler = scalers_.Find(key);
  if (!active_ || scaler == nullptr || scaler->meta.deleting) {
    done({});
    return {};
  }
  timers_[key] = env_.runtime.After(scaler->interval, [this, key] { queue_.Add(key); });
  if (const model::Autoscaler& oldest = OldestOnFleetOf(*scaler); &oldest != scaler) {
    return GiveUp(*scaler,
                  {"AmbiguousAutoscaler",
                   fmt::format("The older FleetAutoscaler {} scales {}; delete one of the two",
                               oldest.meta.key.name, scaler->fleet)},
                  std::move(done));
  }
  if (!scaler->policy)
    return GiveUp(*scaler, {"UnsupportedPolicy", scaler->policy.error().message}, std::move(done));
  const std::optional<Family> family = families_.Find({true, {key.ns, scaler->fleet}});
  if (!family)
    return GiveUp(*scaler, {"FailedGetFleet", "There is no Fleet " + Quote(scaler->fleet)},
                  std::move(done));
  const Result<Desire> desire = DesiredReplicas(*scaler->policy, *family);
  if (!desire)
    return GiveUp(*scaler, {"FailedComputeReplicas", desire.error().message}, std::move(done));

  complaints_.erase(key);
  const model::Fleet& fleet = *family->fleet;
  const model::AutoscalerStatus status{
      fleet.status ? fleet.status->replicas : 0, desire->replicas, true, desire->limited,
      model::kPolicyNames[static_cast<std::size_t>(scaler->policy->type)]};
  if (desire->replicas == fleet.replicas) return Record(*scaler, status, false, std::move(done));

  // The scale subresource passes no webhook, so scaling goes on while that is down.
  auto pending = std::make_shared<Handle>();
  *pending = api_.Send({kube::Verb::kMergePatch,
                        model::kFleets,
                        fleet.meta.key,
                        "scale",
                        {{"spec", {{"replicas", status.desired}}}}},
                       [this, weak = std::weak_ptr(pending), scaler = *scaler, status,
                        from = fleet.replicas, done = std::move(done)](const kube::Reply& reply) {
                         if (!reply) return done(OutcomeOf(reply, "scale its Fleet"));
                         events_.Post(
                             model::kAutoscalers, scaler.meta,
                             kube::Notice::Normal("AutoScalingFleet",
                                                  fmt::format("Scaled {} from {} to {}",
                                                              scaler.fleet, from, status.desired)));
                         *weak.lock() = Record(scaler, status, true, done);
                       });
  return Handle(std::move(pending));
}

Handle Autoscaling::GiveUp(const model::Autoscaler& scaler, const kube::Notice& why,
                           kube::WorkQueue::Done done) {
  if (std::exchange(complaints_[scaler.meta.key], why) != why) {
    kube::Meta occasion = scaler.meta;  // A restart then finds its Event posted.
    occasion.resource_version = std::to_string(scaler.generation);
    events_.Post(model::kAutoscalers, occasion, why);
  }
  return Record(scaler, {}, false, std::move(done));
}

Handle Autoscaling::Record(const model::Autoscaler& scaler, const model::AutoscalerStatus& status,
                           bool scaled, kube::WorkQueue::Done done) {
  if (scaler.status == status && !scaled) {
    done({});
    return {};
  }
  Json patch = {{"currentReplicas", status.current},
                {"desiredReplicas", status.desired},
                {"ableToScale", status.able},
                {"scalingLimited", status.limited},
                {"lastAppliedPolicy", status.policy}};
  if (scaled) patch["lastScaleTime"] = FormatTime(env_.runtime.Now());
  if (status.limited && !(scaler.status && scaler.status->limited)) {
    events_.Post(model::kAutoscalers, scaler.meta,
                 {"ScalingLimited",
                  fmt::format("A bound holds {} at {} replicas", scaler.fleet, status.desired)});
  }
  return api_.Send({kube::Verb::kMergePatch,
                    model::kAutoscalers,
                    scaler.meta.key,
                    "status",
                    {{"status", patch}}},
                   [this, done = std::move(done)](const kube::Reply& reply) {
                     if (reply) scalers_.Learn(*reply);
                     done(OutcomeOf(reply, "write its status"));
                   });
}

}  // namespace scrim::fleet
