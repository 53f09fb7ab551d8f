#pragma once

#include <set>
#include <string>

#include "base/field.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

/// What the steps before this one have made known.
struct StepContext {
  const fakes::Kinds& kinds;
  Strings watched;              // By the controller, as Resource::Name() spells them.
  std::set<std::string> bound;  // By `as`.
};

/// The key that says which step this is.
std::string ReadVerb(const Field& step);

StepOptions ReadStepOptions(const Field& step);

/// Reads any step but `apply`.
Step::Action ReadAction(const Field& step, const std::string& verb, const StepContext& context);

}  // namespace scrim::scenarios
