#pragma once

#include "gameserver/cloud_product.h"

// What the webhooks do to Fleets, GameServerSets and FleetAutoscalers.
namespace scrim::fleet {

/// Each leaves an object of the wrong shape for validation to refuse.
void ApplyFleetDefaults(Json& object);
void ApplyAutoscalerDefaults(Json& object);

/// Each check returns all that is wrong with the object. `old` is null for a new object.
class FleetValidator {
 public:
  /// The arguments outlive it.
  FleetValidator(const gameserver::GameServerSettings& settings,
                 const gameserver::CloudProduct& product)
      : settings_(settings), product_(product) {}

  kube::Violations CheckFleet(const Json& object, const Json& old = kNullJson) const;
  kube::Violations CheckSet(const Json& object, const Json& old) const;
  kube::Violations CheckAutoscaler(const Json& object) const;

 private:
  template <typename T>
  kube::Violations CheckFleetOrSet(const tl::expected<T, FieldError>& owner) const;

  const gameserver::GameServerSettings& settings_;
  const gameserver::CloudProduct& product_;
};

}  // namespace scrim::fleet
