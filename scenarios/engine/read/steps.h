#pragma once

#include <set>
#include <string>

#include "base/field.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

/// What reading a step needs to know from the rest of the scenario.
struct StepReadContext {
  const fakes::Kinds& kinds;
  Strings watched_kinds;                  // As Resource::Name() spells them.
  std::set<std::string> bound_variables;  // By the `as` of earlier steps.
  /// Takes the path as the step gives it.
  std::function<Result<DemandCurve>(const std::string& path)> read_demand_file;
  Strings webhooks;  // The names of those that the scenario declares.
};

/// The key that gives the step's type, such as `apply` or `expect`.
std::string ReadVerb(const Field& step);

StepOptions ReadStepOptions(const Field& step);

/// Reads any step but `apply`.
StepAction ReadAction(const Field& step, const std::string& verb, const StepReadContext& context);

}  // namespace scrim::scenarios
