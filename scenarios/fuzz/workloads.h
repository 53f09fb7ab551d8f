#pragma once

#include <string>

#include "scenarios/fuzz/random.h"

namespace scrim::scenarios {

/// Generates what one kind of user does to a cluster, as steps in YAML. Object names come from a
/// small pool, so that steps often touch the same object.
struct Workload {
  std::string (*first_step)(Random& random);
  std::string (*next_step)(Random& random);
  Strings watched_kinds;
  bool has_games = false;
  bool has_autoscalers = false;
};

Workload ServiceWorkload();
Workload ServerWorkload();
Workload FleetWorkload();

/// The `webhooks` of a scenario, which the autoscalers of AutoscalerStep call.
Json WebhooksDraft(Random& random);
/// Makes, replaces or annotates an autoscaler of the Fleet.
std::string AutoscalerStep(Random& random, const std::string& fleet);

// Shared by the GameServer and Fleet workloads.

/// The `games` of a scenario, for the images that RandomImage returns.
Json GameScriptsDraft();
std::string RandomImage(Random& random);
std::string RandomServerSpec(Random& random, const std::string& image, bool static_ports);
/// What matchmakers, games and operators do to existing servers: one step, or a list of steps with
/// no pause between them.
std::string ServerActivitySteps(Random& random);

}  // namespace scrim::scenarios
