#pragma once

#include <string>

#include "scenarios/fuzz/dice.h"

namespace scrim::scenarios {

/// What there is to break.
struct Terrain {
  Strings nodes;
  Strings watched_kinds;
  Strings game_namespaces;  // Empty if there are no GameServers.
  /// Whether faults may end games. Others only make things take longer.
  bool destructive = true;
};

/// Every kind of fault, as a run's `reached` names them.
Strings AllFaults(bool destructive = true);

/// The faults of one seed. It uses only some kinds, since a bug that needs two of them often hides
/// behind a third.
class FaultPlan {
 public:
  /// `dice` outlives it.
  FaultPlan(Dice& dice, Terrain terrain);

  /// Whether a fault comes next, at this seed's rate.
  bool Due() { return dice_.Percent(rate_); }

  /// A step.
  Json Next();

 private:
  std::string Process();

  Dice& dice_;
  Terrain terrain_;
  Strings kinds_;
  Strings spans_;
  int rate_;
};

}  // namespace scrim::scenarios
