#pragma once

#include "model/fleet.h"

namespace scrim::model {

inline const kube::Resource kAutoscalers{"autoscaling.agones.dev", "v1", "fleetautoscalers",
                                         "FleetAutoscaler"};

struct ScalingPolicy {
  enum class Type { kBuffer, kCounter, kList };

  Type type = Type::kBuffer;
  std::string key;  // Of the counter or list.
  IntOrPercent buffer;
  /// Replicas for kBuffer, and capacity for the others.
  std::int64_t min = 0;
  std::int64_t max = 0;
};

/// In the order of ScalingPolicy::Type.
inline const Strings kPolicyNames{"Buffer", "Counter", "List"};

struct AutoscalerStatus {
  int current = 0;
  int desired = 0;
  bool able_to_scale = false;
  bool scaling_limited = false;
  std::string policy;

  bool operator==(const AutoscalerStatus&) const = default;
};

struct Autoscaler {
  kube::Meta meta;
  std::int64_t generation = 0;
  std::string fleet;
  tl::expected<ScalingPolicy, FieldError> policy;  // A stored policy may be unsupported.
  Duration interval = 30s;
  std::optional<AutoscalerStatus> status;
  std::optional<Time> created;
};

Autoscaler ReadAutoscaler(const Field& object);

}  // namespace scrim::model
