#include "fleet/autoscaler_controller.h"

#include "base/hash.h"
#include "fleet/autoscaler_admission.h"

namespace scrim::fleet {
namespace {

/// The allocations of this span share one pass.
constexpr Duration kScaleUpBatchTime = 100ms;
constexpr Duration kWebhookRetryDelay = 3s;
constexpr Duration kConflictRetryDelay = 500ms;

kube::Key FleetKeyOf(const model::Autoscaler& autoscaler) {
  return {autoscaler.meta.key.ns, autoscaler.fleet};
}

/// Whether the server was allocated, or is so and has changed its counters or lists.
bool MayHaveUsedRoom(const model::GameServer& before, const model::GameServer& after) {
  return after.status.state == model::GameServerState::kAllocated &&
         (before.status.state != after.status.state ||
          before.status.counters != after.status.counters ||
          before.status.lists != after.status.lists);
}

std::vector<kube::Event> WarningsOf(const model::AutoscalerPolicy& policy,
                                    const ScalingDecision& decision) {
  if (decision.errors.empty()) return {};
  const std::string errors = Join(decision.errors, "; ");
  if (!policy.IsScheduleOrChain() && policy.entries[0].scaling() != nullptr)
    return {{"FailedComputeReplicas", errors}};
  if (!decision.failed()) return {{"FleetAutoscaler", "A later entry decides, because " + errors}};
  std::vector<kube::Event> warnings;
  if (policy.is_chain) warnings.push_back({"ChainPolicy", "No entry of the chain decides"});
  warnings.push_back({"FleetAutoscaler", "The Fleet is left as it is, because " + errors});
  return warnings;
}

}  // namespace

AutoscalerController::AutoscalerController(Env env, kube::Api& api, FleetCache& cache,
                                           kube::Informer<model::GameServer>& servers,
                                           http::Client* webhooks, const model::FeatureGates& gates)
    : env_(env),
      cache_(cache),
      webhooks_(webhooks),
      gates_(gates),
      autoscalers_(env, api, {{model::kAutoscalers}}, model::ReadAutoscaler),
      writer_(env, api, autoscalers_),
      queue_(env, "fleetautoscaler", std::bind_front(&AutoscalerController::Apply, this)) {
  subscriptions_.push_back(
      autoscalers_.OnChange(std::bind_front(&AutoscalerController::OnAutoscaler, this)));
  subscriptions_.push_back(
      cache.fleets().OnChange(std::bind_front(&AutoscalerController::OnFleet, this)));
  subscriptions_.push_back(
      servers.OnChange(std::bind_front(&AutoscalerController::OnServer, this)));
}

void AutoscalerController::SetActive(bool active) {
  active_ = active;
  progress_.clear();
  peaks_.clear();
  for (const auto& [key, autoscaler] : autoscalers_.objects()) queue_.Add(key);
}

void AutoscalerController::OnAutoscaler(const model::Autoscaler* before,
                                        const model::Autoscaler* after) {
  if (before != nullptr && after != nullptr && before->generation == after->generation &&
      before->meta.uid == after->meta.uid && before->behavior == after->behavior)
    return;
  if (before != nullptr) {
    autoscalers_by_fleet_.Remove(FleetKeyOf(*before), before->meta.key);
    progress_.erase(before->meta.key);
    if (after == nullptr || after->fleet != before->fleet || after->behavior != before->behavior)
      peaks_.erase(FleetKeyOf(*before));
    RestartAutoscalersOf(FleetKeyOf(*before));
  }
  if (after == nullptr) return;
  autoscalers_by_fleet_.Add(FleetKeyOf(*after), after->meta.key);
  RestartAutoscalersOf(FleetKeyOf(*after));
}

void AutoscalerController::OnFleet(const model::Fleet* before, const model::Fleet* after) {
  if (before == nullptr || after == nullptr || before->meta.uid != after->meta.uid) {
    peaks_.erase((after != nullptr ? after : before)->meta.key);
    if (after != nullptr) RestartAutoscalersOf(after->meta.key);
    return;
  }
  // The last write of an earlier leader may arrive after this one has started.
  const auto peak = peaks_.find(after->meta.key);
  if (peak != peaks_.end() && after->replicas > before->replicas)
    peak->second.Record(env_.runtime.Now(), after->replicas);
}

void AutoscalerController::OnServer(const model::GameServer* before,
                                    const model::GameServer* after) {
  if (!active_ || before == nullptr || after == nullptr || !MayHaveUsedRoom(*before, *after))
    return;
  const kube::Key fleet{after->meta.key.ns, ValueOf(after->labels, model::kFleetLabel)};
  for (const kube::Key& key : autoscalers_by_fleet_.Find(fleet)) {
    const model::Autoscaler* autoscaler = autoscalers_.Find(key);
    if (autoscaler != nullptr && autoscaler->behavior.immediate_scale_up &&
        (!autoscaler->status || autoscaler->status->able_to_scale))
      ScheduleScaleUp(key);
  }
}

void AutoscalerController::RestartAutoscalersOf(const kube::Key& fleet) {
  for (const kube::Key& key : autoscalers_by_fleet_.Find(fleet)) {
    progress_.erase(key);
    queue_.Add(key);
  }
}

void AutoscalerController::ScheduleFullPass(const kube::Key& key, Duration delay) {
  Progress& progress = progress_[key];
  progress.next_full_pass = env_.runtime.After(delay, [this, key, &progress] {
    progress.full_pass_due = true;
    queue_.Add(key);
  });
}

void AutoscalerController::ScheduleScaleUp(const kube::Key& key) {
  Progress& progress = progress_[key];
  if (progress.next_scale_up) return;
  progress.next_scale_up = env_.runtime.After(kScaleUpBatchTime, [this, key, &progress] {
    progress.next_scale_up = {};
    // A webhook that was asked before the allocation has to be asked again.
    if (progress.webhook_call || !progress.answers.empty()) return ScheduleScaleUp(key);
    queue_.Add(key);
  });
}

std::optional<kube::Event> AutoscalerController::FindObstacle(
    const model::Autoscaler& autoscaler) const {
  // Times have whole seconds, so the name decides between two that were applied together.
  const model::Autoscaler* oldest = &autoscaler;
  for (const kube::Key& key : autoscalers_by_fleet_.Find(FleetKeyOf(autoscaler))) {
    const model::Autoscaler* other = autoscalers_.Find(key);
    if (!other->meta.deleting &&
        std::tie(other->created, key) < std::tie(oldest->created, oldest->meta.key))
      oldest = other;
  }
  if (oldest != &autoscaler) {
    return kube::Event{"AmbiguousAutoscaler",
                       fmt::format("The older FleetAutoscaler {} scales {}; delete one of the two",
                                   oldest->meta.key.name, autoscaler.fleet)};
  }
  if (!autoscaler.policy)
    return kube::Event{"UnsupportedPolicy", autoscaler.policy.error().message};
  const kube::Violations gated = CheckPolicyGates(*autoscaler.policy, gates_);
  if (gated.empty()) return std::nullopt;
  return kube::Event{"UnsupportedPolicy", gated[0].path + ": " + gated[0].message};
}

Future<Result<void>> AutoscalerController::Apply(const kube::Key& key) {
  const model::Autoscaler* autoscaler = autoscalers_.Find(key);
  if (!active_ || autoscaler == nullptr || autoscaler->meta.deleting) return {};
  Progress& progress = progress_[key];
  if (progress.webhook_call) return {};
  if (const std::optional<kube::Event> obstacle = FindObstacle(*autoscaler))
    return FinishPass(*autoscaler, {.warnings = {*obstacle}});
  const std::optional<FleetSnapshot> snapshot = cache_.Find({true, FleetKeyOf(*autoscaler)});
  if (!snapshot) {
    const kube::Event missing{"FailedGetFleet", "There is no Fleet " + Quote(autoscaler->fleet)};
    return FinishPass(*autoscaler, {.warnings = {missing}});
  }

  const ScalingDecision decision = DecideScaling(*autoscaler->policy, *snapshot, progress.answers);
  if (decision.awaits_webhook) {
    StartWebhookCall(key, *decision.entry, *snapshot);
    return {};
  }
  AutoscalerWrites writes = PlanWrites(*autoscaler, *snapshot->fleet, decision);
  if (!progress.full_pass_due && !decision.failed()) {
    if (writes.status.desired <= snapshot->fleet->replicas) {
      progress.answers.clear();
      return {};
    }
    writes.posts_scaling_event = !progress.posted_scale_up;
    progress.posted_scale_up = true;
  }
  return FinishPass(*autoscaler, std::move(writes));
}

void AutoscalerController::StartWebhookCall(const kube::Key& key, const model::PolicyEntry& entry,
                                            const FleetSnapshot& snapshot) {
  std::string uid = Hex(env_.runtime.Random());
  uid += Hex(env_.runtime.Random());
  for (const std::size_t place : {8, 13, 18, 23}) uid.insert(place, "-");  // As in a UUID.
  const Json request = WebhookRequest(snapshot, uid, gates_.autoscale_request_metadata);
  Progress& progress = progress_[key];
  progress.webhook_call =
      CallWebhook(env_.runtime, webhooks_, *entry.webhook(), request)
          .Await(env_.runtime, [this, key, &progress, name = entry.name](WebhookAnswer answer) {
            progress.answers[name] = std::move(answer);
            progress.webhook_call = {};
            queue_.Add(key);
          });
}

AutoscalerWrites AutoscalerController::PlanWrites(const model::Autoscaler& autoscaler,
                                                  const model::Fleet& fleet,
                                                  const ScalingDecision& decision) {
  AutoscalerWrites writes{.warnings = WarningsOf(*autoscaler.policy, decision)};
  // Replicas that the policy leaves alone count as wanted.
  if (!decision.recommendation && autoscaler.behavior.scale_down_delay > 0s)
    peaks_[fleet.meta.key].Record(env_.runtime.Now(), fleet.replicas);
  if (decision.failed()) return writes;
  writes.status = {fleet.status ? fleet.status->replicas : 0, fleet.replicas, true, false,
                   decision.entry != nullptr ? decision.entry->name : ""};
  if (!decision.recommendation) return writes;
  writes.status.desired = decision.recommendation->replicas;
  writes.status.scaling_limited = decision.recommendation->limited;
  if (autoscaler.behavior.scale_down_delay > 0s) {
    writes.status.desired = HoldPeak(autoscaler, fleet, *decision.entry, writes.status.desired);
    writes.fleet_version = fleet.meta.resource_version;  // A stale cache may hide a higher peak.
  }
  if (writes.status.desired != fleet.replicas) writes.scale_from = fleet.replicas;
  return writes;
}

// A new leader cannot know when the Fleet's replicas were last wanted, so it takes them as wanted
// now. A peak may then be held for longer than the delay, but never for less.
int AutoscalerController::HoldPeak(const model::Autoscaler& autoscaler, const model::Fleet& fleet,
                                   const model::PolicyEntry& entry, int wanted) {
  const Time now = env_.runtime.Now();
  RecentPeak& peak = peaks_[fleet.meta.key];
  if (peak.empty()) peak.Record(now, fleet.replicas);
  peak.Record(now, wanted);
  const int held = peak.Since(now - autoscaler.behavior.scale_down_delay);
  const model::ScalingPolicy* policy = entry.scaling();
  if (policy == nullptr || policy->type != model::ScalingPolicy::Type::kBuffer) return held;
  return static_cast<int>(std::min<std::int64_t>(held, policy->max));
}

Future<Result<void>> AutoscalerController::FinishPass(const model::Autoscaler& autoscaler,
                                                      AutoscalerWrites writes) {
  const kube::Key& key = autoscaler.meta.key;
  Progress& progress = progress_[key];
  const bool called_webhook = !progress.answers.empty();
  progress.answers.clear();
  if (progress.full_pass_due) {
    progress.full_pass_due = false;
    progress.posted_scale_up = false;
    ScheduleFullPass(key, autoscaler.interval);
  }
  if (called_webhook && !writes.status.able_to_scale)
    ScheduleFullPass(key, std::min(autoscaler.interval, kWebhookRetryDelay));
  if (autoscaler.annotation_error) {
    writes.warnings.push_back({"InvalidAnnotation", "It scales as without Scrim's annotations: " +
                                                        autoscaler.annotation_error->message});
  }

  using Outcome = AutoscalerWriter::Outcome;
  const auto plan_retry = [this, key,
                           called_webhook](const Result<Outcome>& outcome) -> Result<void> {
    if (!progress_.contains(key) || outcome == Outcome::kWritten) return {};
    if (outcome) {
      ScheduleFullPass(key, kConflictRetryDelay);
      return {};
    }
    // The queue's back-off would start anew with each call of the webhook.
    if (called_webhook) {
      env_.log.Warn("fleetautoscaler {}: {}; will try again", key.ToString(),
                    outcome.error().message);
      ScheduleFullPass(key, kWebhookRetryDelay);
      return {};
    }
    progress_[key].full_pass_due = true;
    return tl::unexpected(outcome.error());
  };
  return writer_.Write(autoscaler, writes).Then<Result<void>>(plan_retry);
}

}  // namespace scrim::fleet
