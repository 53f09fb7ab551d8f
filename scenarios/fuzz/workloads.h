#pragma once

#include <string>

#include "scenarios/fuzz/dice.h"

namespace scrim::scenarios {

/// What one kind of user does to a cluster, as steps in YAML. Names come from a small pool, so that
/// steps meet.
struct Workload {
  std::string (*open)(Dice& dice);
  std::string (*next)(Dice& dice);
  Strings watched_kinds;
  bool has_games = false;
};

Workload ServiceWorkload();
Workload ServerWorkload();
Workload FleetWorkload();

// Parts that GameServers and Fleets share.

/// The `games` of a scenario, for the images that AnyImage gives.
Json GameScriptsDraft();
std::string AnyImage(Dice& dice);
std::string ServerSpec(Dice& dice, const std::string& image, bool static_ports);
/// What matchmakers, games and operators do to servers that exist: a step, or a list of steps that
/// follow each other at once.
std::string Play(Dice& dice);

}  // namespace scrim::scenarios
