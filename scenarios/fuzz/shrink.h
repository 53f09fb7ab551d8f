#pragma once

#include <functional>
#include <string>

#include "base/json.h"
#include "scenarios/engine/run.h"

namespace scrim::scenarios {

/// What two runs share if they fail the same way: the invariant, or else the step's complaint less
/// its generated names. Empty for a run that did not fail.
std::string SymptomOf(const RunResult& result);

/// The smallest draft that it can find for which `fails` holds, as it does for this one. It leaves
/// out steps, objects and settings, and lowers numbers. Since each cut shifts the timing, it also
/// tries other seeds.
Json Shrink(Json draft, const std::function<bool(const Json& draft)>& fails);

}  // namespace scrim::scenarios
