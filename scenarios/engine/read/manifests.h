#pragma once

#include "base/yaml/document.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

/// Reads an `apply` step and the files that it names. The scenario learns their kinds and paths.
Result<Apply> ReadApply(const Document& step, Files& files, Scenario& scenario);

/// The Nodes of a scenario's `nodes`, or the default one.
Apply ReadNodes(const Field& nodes, Scenario& scenario);

}  // namespace scrim::scenarios
