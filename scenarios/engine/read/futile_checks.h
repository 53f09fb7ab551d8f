#pragma once

#include "scenarios/engine/read/includes.h"

namespace scrim::scenarios {

/// Refuses the slips that would make a check pass whatever happens, or leave a `games` entry
/// without effect: a field or value that the kind cannot have, a misspelt bound name, a namespace
/// that never exists, and a near miss of an image. `document` is the scenario's file.
Result<void> RefuseFutileChecks(const Document& document, const std::vector<StepDocument>& steps,
                                const Scenario& scenario);

}  // namespace scrim::scenarios
