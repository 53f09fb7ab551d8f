#include "scenarios/engine/webhook_failure.h"

namespace scrim::scenarios {

// The reason is in an Event, which may have expired.
std::string DescribeWebhookFailure(World& world, const model::Autoscaler& autoscaler) {
  if (!autoscaler.policy || !autoscaler.status) return "";
  for (const model::PolicyEntry& entry : autoscaler.policy->entries) {
    if (entry.name == autoscaler.status->policy) break;
    if (entry.webhook() == nullptr ||
        (entry.schedule && !entry.schedule->IsActive(world.loop().Now())))
      continue;
    Json latest;
    for (const Json& event :
         world.Read(kube::kEvents, {.ns = autoscaler.meta.key.ns}).value_or(std::vector<Json>())) {
      if (event["type"] == "Warning" && event["involvedObject"]["uid"] == autoscaler.meta.uid &&
          event["reason"] != "ScalingLimited" && event["reason"] != "ChainPolicy" &&
          !kube::IsNewer(kube::VersionOf(latest), kube::VersionOf(event)))
        latest = event;
    }
    const std::string subject = "the webhook at " + entry.webhook()->url.Origin();
    if (latest == nullptr) return subject + " fails";
    const std::string& message = StringAt(latest, {"message"});
    if (const std::size_t start = message.find(subject); start != std::string::npos)
      return message.substr(start);
  }
  return "";
}

}  // namespace scrim::scenarios
