#pragma once

#include <string>

#include "scenarios/fuzz/random.h"

namespace scrim::scenarios {

/// Every kind of fault, by the name that RunResult::coverage_points has for it.
Strings AllFaultKinds(bool destructive = true);

/// The kinds in a list with commas. `crash` stands for all of that kind, and `none` for no kind.
Result<Strings> ParseFaultKinds(const std::string& list);

/// The parts of a scenario's cluster that faults can be aimed at.
struct FaultTargets {
  Strings nodes;
  Strings watched_kinds;
  Strings game_namespaces;  // Empty if there are no GameServers.
  bool allocator_service = false;
  /// Whether faults may end games. If not, faults only cause delays.
  bool destructive = true;
  Strings allowed_kinds = AllFaultKinds();
  Strings webhooks;
};

/// The faults of one seed. It uses only some kinds, since a bug that needs two kinds is often
/// masked by a third.
class FaultPlan {
 public:
  /// `random` must outlive the plan.
  FaultPlan(Random& random, FaultTargets targets);

  /// Whether a fault comes next, at this seed's rate.
  bool IsFaultDue() { return !empty() && random_.PercentChance(rate_percent_); }

  /// Whether no allowed kind has a target.
  bool empty() const { return kinds_.empty(); }

  Json NextFaultStep();

 private:
  std::string RandomProcess();
  void AddDuration(const std::string& kind, Json& fault);

  Random& random_;
  FaultTargets targets_;
  Strings kinds_;
  Strings durations_;
  int rate_percent_;
};

}  // namespace scrim::scenarios
