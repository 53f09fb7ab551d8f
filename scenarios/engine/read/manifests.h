#pragma once

#include "base/yaml/document.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

/// Reads an `apply` step and the files that it names. Adds their kinds and paths to `scenario`.
Result<ApplyStep> ReadApplyStep(const Document& step, Files& files, Scenario& scenario);

}  // namespace scrim::scenarios
