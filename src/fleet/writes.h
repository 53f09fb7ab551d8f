#pragma once

#include "fleet/planner.h"
#include "kube/event.h"

namespace scrim::fleet {

struct PlannedWrite {
  /// An Event that is posted if it succeeds.
  struct SuccessEvent {
    kube::Resource resource;
    kube::Meta subject;
    kube::Event event;
  };

  kube::Request request;
  std::vector<SuccessEvent> success_events;
};

/// The writes that carry out a plan, in any order; empty if there is nothing to change. `attempt`
/// changes the name of a new set, which is otherwise the same for every writer.
std::vector<PlannedWrite> WritesFor(const FleetSnapshot& snapshot, const FleetPlan& plan,
                                    int attempt);

/// The `status` of a Fleet, or of a set.
Json ReplicaStatusJson(const model::ReplicaStatus& counts, bool of_set);

/// The GameServer that a template gives, without a name or an owner.
Json ServerFromTemplate(const model::SharedSpec& shared_spec);

}  // namespace scrim::fleet
