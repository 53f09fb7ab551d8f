#include "fleet/autoscaler_writer.h"

namespace scrim::fleet {
namespace {

/// A conflict is that of a precondition, or the answer of a dry run.
bool IsGoneOrChanged(const kube::Reply& reply) {
  return kube::Failed(reply, kube::Status::kNotFound) ||
         kube::Failed(reply, kube::Status::kConflict);
}

}  // namespace

AutoscalerWriter::AutoscalerWriter(Env env, kube::Api& api,
                                   kube::Informer<model::Autoscaler>& autoscalers)
    : runtime_(env.runtime),
      api_(api),
      autoscalers_(autoscalers),
      events_(env, api, "fleetautoscaler-controller"),
      deletions_(autoscalers.OnChange(
          [this](const model::Autoscaler* before, const model::Autoscaler* after) {
            if (before != nullptr && (after == nullptr || after->meta.uid != before->meta.uid))
              last_warnings_.erase(before->meta.uid);
          })) {}

Future<Result<AutoscalerWriter::Outcome>> AutoscalerWriter::Write(
    const model::Autoscaler& autoscaler, const AutoscalerWrites& writes) {
  if (!writes.scale_from) return WriteStatus(autoscaler, writes);

  // The scale subresource bypasses admission, so scaling continues while that is down.
  kube::Request scale{kube::Verb::kMergePatch,
                      model::kFleets,
                      {autoscaler.meta.key.ns, autoscaler.fleet},
                      "scale",
                      {{"spec", {{"replicas", writes.status.desired}}}}};
  if (!writes.fleet_version.empty())
    scale.body["metadata"]["resourceVersion"] = writes.fleet_version;
  const auto report = [this, autoscaler, writes, from = *writes.scale_from](
                          const kube::Reply& reply) -> Future<Result<Outcome>> {
    if (IsGoneOrChanged(reply))
      return writes.fleet_version.empty() ? Outcome::kWritten : Outcome::kFleetChanged;
    if (!reply) {
      const std::string problem = "cannot scale its Fleet: " + reply.error().message;
      PostNewWarnings(autoscaler.meta, {{"AutoScalingFleetError", "It " + problem}});
      return Result<Outcome>(Fail("{}", problem));
    }
    if (writes.posts_scaling_event) {
      const std::string message =
          fmt::format("Scaled {} from {} to {}", autoscaler.fleet, from, writes.status.desired);
      events_.Post(model::kAutoscalers, autoscaler.meta,
                   kube::Event::Normal("AutoScalingFleet", message));
    }
    return WriteStatus(autoscaler, writes);
  };
  return kube::Call(api_, scale).Then<Result<Outcome>>(report);
}

// An Event's name follows the object's version. Warnings take the one that the write leaves, so
// that a restarted controller posts no duplicates.
Future<Result<AutoscalerWriter::Outcome>> AutoscalerWriter::WriteStatus(
    const model::Autoscaler& autoscaler, const AutoscalerWrites& writes) {
  const model::AutoscalerStatus& status = writes.status;
  if (autoscaler.status == status && !writes.scale_from) {
    PostNewWarnings(autoscaler.meta, writes.warnings);
    return Outcome::kWritten;
  }
  PostStatusEvents(autoscaler, status);
  Json patch = {{"currentReplicas", status.current},
                {"desiredReplicas", status.desired},
                {"ableToScale", status.able_to_scale},
                {"scalingLimited", status.scaling_limited},
                {"lastAppliedPolicy", status.policy}};
  if (writes.scale_from) patch["lastScaleTime"] = FormatTime(runtime_.Now());
  const kube::Request write{kube::Verb::kMergePatch,
                            model::kAutoscalers,
                            autoscaler.meta.key,
                            "status",
                            {{"status", patch}}};
  const auto finish = [this, meta = autoscaler.meta, warnings = writes.warnings](
                          const kube::Reply& reply) mutable -> Result<Outcome> {
    if (IsGoneOrChanged(reply)) return Outcome::kWritten;
    if (!reply) return Fail("cannot write its status: {}", reply.error().message);
    autoscalers_.AcceptWriteReply(*reply);
    meta.resource_version = kube::VersionOf(*reply);
    PostNewWarnings(meta, warnings);
    return Outcome::kWritten;
  };
  return kube::Call(api_, write).Then<Result<Outcome>>(finish);
}

void AutoscalerWriter::PostStatusEvents(const model::Autoscaler& autoscaler,
                                        const model::AutoscalerStatus& status) {
  const model::AutoscalerStatus old = autoscaler.status.value_or(model::AutoscalerStatus());
  if (status.scaling_limited && !old.scaling_limited) {
    events_.Post(model::kAutoscalers, autoscaler.meta,
                 {"ScalingLimited", fmt::format("A bound holds {} at {} replicas", autoscaler.fleet,
                                                status.desired)});
  }
  if (status.policy != old.policy && status.policy.starts_with("Chain:")) {
    events_.Post(model::kAutoscalers, autoscaler.meta,
                 kube::Event::Normal("ChainPolicy", status.policy + " now decides"));
  }
}

void AutoscalerWriter::PostNewWarnings(const kube::Meta& autoscaler,
                                       const std::vector<kube::Event>& warnings) {
  const model::Autoscaler* cached = autoscalers_.Find(autoscaler.key);
  if (cached == nullptr || cached->meta.uid != autoscaler.uid) return;
  std::vector<kube::Event>& last = last_warnings_[autoscaler.uid];
  for (const kube::Event& warning : warnings) {
    if (std::ranges::count(last, warning) == 0)
      events_.Post(model::kAutoscalers, autoscaler, warning);
  }
  last = warnings;
}

}  // namespace scrim::fleet
