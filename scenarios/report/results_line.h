#pragma once

#include "scenarios/engine/run.h"

namespace scrim::scenarios {

/// One run as `--results` writes it. docs/launch.md has the fields.
Json ResultsLineOf(const Scenario& scenario, const RunResult& result);

/// Its hours and cost in one line. Empty for a run without a load or a node pool.
std::string DescribeUsage(const RunResult& result);

/// A few digits, with no exponent.
std::string FormatFigure(double figure);

}  // namespace scrim::scenarios
