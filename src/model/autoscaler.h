#pragma once

#include "model/autoscaler_policy.h"

namespace scrim::model {

inline const kube::Resource kAutoscalers{"autoscaling.agones.dev", "v1", "fleetautoscalers",
                                         "FleetAutoscaler"};

inline constexpr const char* kScaleAnnotationPrefix = "scrim.dev/scale";
inline constexpr const char* kScaleUpAnnotation = "scrim.dev/scale-up";
inline constexpr const char* kScaleDownDelayAnnotation = "scrim.dev/scale-down-delay";

/// What those annotations ask for.
struct ScalingBehavior {
  bool immediate_scale_up = false;
  Duration scale_down_delay{};

  bool operator==(const ScalingBehavior&) const = default;
};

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
  tl::expected<AutoscalerPolicy, FieldError> policy;  // A stored policy may be unsupported.
  Duration interval = 30s;
  std::optional<AutoscalerStatus> status;
  std::optional<Time> created;
  ScalingBehavior behavior;
  std::optional<FieldError> annotation_error;  // If set, `behavior` is the default.

  /// The entry that its status names. A policy that is no Schedule or Chain is always in force.
  const PolicyEntry* EntryInForce() const;
};

Autoscaler ReadAutoscaler(const Field& object);

}  // namespace scrim::model
