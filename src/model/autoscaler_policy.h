#pragma once

#include <variant>

#include "base/cron.h"
#include "base/http_url.h"
#include "model/fleet.h"

namespace scrim::model {

/// A Buffer, Counter or List policy.
struct ScalingPolicy {
  enum class Type { kBuffer, kCounter, kList };

  Type type = Type::kBuffer;
  std::string key;  // Of the counter or list.
  IntOrPercent buffer;
  /// Replicas for kBuffer, and capacity for the others.
  std::int64_t min = 0;
  std::int64_t max = 0;
};

/// Starts in the order of ScalingPolicy::Type.
inline const Strings kPolicyNames{"Buffer", "Counter", "List", "Webhook", "Schedule", "Chain"};

struct WebhookPolicy {
  http::Url url;
  std::string ca;  // PEM, or empty for the system's roots.
};

/// When a policy applies.
struct Schedule {
  /// A period opens this long before its cron fires, as in Agones.
  static constexpr Duration kLeadTime = 90s;

  std::optional<Time> start;
  std::optional<Time> end;
  std::optional<Cron> cron;
  std::string zone;
  std::optional<Duration> duration;  // Without it, the cron restricts nothing.

  bool IsActive(Time now) const;
};

/// One entry of a Chain, or the whole of any other policy.
struct PolicyEntry {
  std::string name;  // As `lastAppliedPolicy` has it: `Buffer`, or `Chain:ID:Buffer`.
  std::string path;  // Such as `spec.policy.chain[0]`.
  std::optional<Schedule> schedule;
  std::variant<ScalingPolicy, WebhookPolicy> rule;

  const ScalingPolicy* scaling() const { return std::get_if<ScalingPolicy>(&rule); }
  const WebhookPolicy* webhook() const { return std::get_if<WebhookPolicy>(&rule); }
};

/// An autoscaler's `spec.policy`. The first entry that has an answer decides.
struct AutoscalerPolicy {
  bool is_chain = false;
  std::vector<PolicyEntry> entries;

  /// Whether it needs the feature gate ScheduledAutoscaler.
  bool IsScheduleOrChain() const { return is_chain || (!entries.empty() && entries[0].schedule); }
};

// Two problems that have cause types of their own.
inline constexpr const char* kNoUrlOrService = "needs either url or service";
inline constexpr const char* kUrlBesideService = "cannot stand beside service";

/// Takes the whole FleetAutoscaler.
AutoscalerPolicy ReadAutoscalerPolicy(const Field& object);

}  // namespace scrim::model
