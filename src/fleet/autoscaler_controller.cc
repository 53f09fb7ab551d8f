#include "fleet/autoscaler_controller.h"

#include "fleet/desired_replicas.h"

namespace scrim::fleet {
namespace {

/// A conflict comes only from a dry run, since these writes name no version.
Result<void> ResultOf(const kube::Reply& reply, const char* purpose) {
  if (reply || kube::Failed(reply, kube::Status::kNotFound) ||
      kube::Failed(reply, kube::Status::kConflict))
    return {};
  return Fail("cannot {}: {}", purpose, reply.error().message);
}

}  // namespace

AutoscalerController::AutoscalerController(Env env, kube::Api& api, FleetCache& cache)
    : env_(env),
      api_(api),
      cache_(cache),
      autoscalers_(env, api, {{model::kAutoscalers}}, model::ReadAutoscaler),
      events_(env, api, "fleetautoscaler-controller"),
      queue_(env, "fleetautoscaler", std::bind_front(&AutoscalerController::Apply, this)),
      autoscaler_changes_(
          autoscalers_.OnChange(std::bind_front(&AutoscalerController::OnAutoscaler, this))),
      fleet_changes_(
          cache.fleets().OnChange(std::bind_front(&AutoscalerController::OnFleet, this))) {}

void AutoscalerController::SetActive(bool active) {
  active_ = active;
  for (const auto& [key, autoscaler] : autoscalers_.objects()) queue_.Add(key);
}

void AutoscalerController::OnAutoscaler(const model::Autoscaler* before,
                                        const model::Autoscaler* after) {
  if (after == nullptr) {
    timers_.erase(before->meta.key);
    last_warnings_.erase(before->meta.key);
  }
  if (before != nullptr && after != nullptr && before->generation == after->generation &&
      before->meta.uid == after->meta.uid)
    return;
  for (const model::Autoscaler* autoscaler : {before, after}) {
    if (autoscaler != nullptr) EnqueueAutoscalersOf({autoscaler->meta.key.ns, autoscaler->fleet});
  }
}

void AutoscalerController::OnFleet(const model::Fleet* before, const model::Fleet* after) {
  if (before == nullptr) EnqueueAutoscalersOf(after->meta.key);
}

void AutoscalerController::EnqueueAutoscalersOf(const kube::Key& fleet) {
  for (const auto& [key, autoscaler] : autoscalers_.objects()) {
    if (autoscaler.fleet == fleet.name && key.ns == fleet.ns) queue_.Add(key);
  }
}

// Times have whole seconds, so the name decides between two that were applied together.
const model::Autoscaler& AutoscalerController::OldestOnFleetOf(
    const model::Autoscaler& autoscaler) const {
  const model::Autoscaler* oldest = &autoscaler;
  for (const auto& [key, other] : autoscalers_.objects()) {
    if (other.fleet == autoscaler.fleet && key.ns == autoscaler.meta.key.ns &&
        !other.meta.deleting &&
        std::tie(other.created, key) < std::tie(oldest->created, oldest->meta.key))
      oldest = &other;
  }
  return *oldest;
}

Future<Result<void>> AutoscalerController::Apply(const kube::Key& key) {
  const model::Autoscaler* autoscaler = autoscalers_.Find(key);
  if (!active_ || autoscaler == nullptr || autoscaler->meta.deleting) {
    return {};
  }
  timers_[key] = env_.runtime.After(autoscaler->interval, [this, key] { queue_.Add(key); });
  if (const model::Autoscaler& oldest = OldestOnFleetOf(*autoscaler); &oldest != autoscaler) {
    return ReportCannotScale(
        *autoscaler, {"AmbiguousAutoscaler",
                      fmt::format("The older FleetAutoscaler {} scales {}; delete one of the two",
                                  oldest.meta.key.name, autoscaler->fleet)});
  }
  if (!autoscaler->policy)
    return ReportCannotScale(*autoscaler,
                             {"UnsupportedPolicy", autoscaler->policy.error().message});
  const std::optional<FleetSnapshot> snapshot = cache_.Find({true, {key.ns, autoscaler->fleet}});
  if (!snapshot)
    return ReportCannotScale(*autoscaler,
                             {"FailedGetFleet", "There is no Fleet " + Quote(autoscaler->fleet)});
  const Result<Recommendation> recommendation = DesiredReplicas(*autoscaler->policy, *snapshot);
  if (!recommendation)
    return ReportCannotScale(*autoscaler,
                             {"FailedComputeReplicas", recommendation.error().message});

  last_warnings_.erase(key);
  const model::Fleet& fleet = *snapshot->fleet;
  const model::AutoscalerStatus status{
      fleet.status ? fleet.status->replicas : 0, recommendation->replicas, true,
      recommendation->limited,
      model::kPolicyNames[static_cast<std::size_t>(autoscaler->policy->type)]};
  if (recommendation->replicas == fleet.replicas) return WriteStatus(*autoscaler, status, false);

  // The scale subresource bypasses the webhook, so scaling continues while the webhook is down.
  const kube::Request scale{kube::Verb::kMergePatch,
                            model::kFleets,
                            fleet.meta.key,
                            "scale",
                            {{"spec", {{"replicas", status.desired}}}}};
  const auto report = [this, autoscaler = *autoscaler, status,
                       from = fleet.replicas](const kube::Reply& reply) -> Future<Result<void>> {
    if (!reply) return ResultOf(reply, "scale its Fleet");
    const std::string message =
        fmt::format("Scaled {} from {} to {}", autoscaler.fleet, from, status.desired);
    events_.Post(model::kAutoscalers, autoscaler.meta,
                 kube::Event::Normal("AutoScalingFleet", message));
    return WriteStatus(autoscaler, status, true);
  };
  return kube::Call(api_, scale).Then<Result<void>>(report);
}

Future<Result<void>> AutoscalerController::ReportCannotScale(const model::Autoscaler& autoscaler,
                                                             const kube::Event& why) {
  if (last_warnings_[autoscaler.meta.key] != why) {
    last_warnings_[autoscaler.meta.key] = why;
    kube::Meta subject = autoscaler.meta;  // So a restart posts no duplicate Event.
    subject.resource_version = std::to_string(autoscaler.generation);
    events_.Post(model::kAutoscalers, subject, why);
  }
  return WriteStatus(autoscaler, {}, false);
}

Future<Result<void>> AutoscalerController::WriteStatus(const model::Autoscaler& autoscaler,
                                                       const model::AutoscalerStatus& status,
                                                       bool scaled) {
  if (autoscaler.status == status && !scaled) {
    return {};
  }
  Json patch = {{"currentReplicas", status.current},
                {"desiredReplicas", status.desired},
                {"ableToScale", status.able_to_scale},
                {"scalingLimited", status.scaling_limited},
                {"lastAppliedPolicy", status.policy}};
  if (scaled) patch["lastScaleTime"] = FormatTime(env_.runtime.Now());
  if (status.scaling_limited && !(autoscaler.status && autoscaler.status->scaling_limited)) {
    events_.Post(model::kAutoscalers, autoscaler.meta,
                 {"ScalingLimited", fmt::format("A bound holds {} at {} replicas", autoscaler.fleet,
                                                status.desired)});
  }
  const kube::Request write{kube::Verb::kMergePatch,
                            model::kAutoscalers,
                            autoscaler.meta.key,
                            "status",
                            {{"status", patch}}};
  return kube::Call(api_, write).Then<Result<void>>([this](const kube::Reply& reply) {
    if (reply) autoscalers_.AcceptWriteReply(*reply);
    return ResultOf(reply, "write its status");
  });
}

}  // namespace scrim::fleet
