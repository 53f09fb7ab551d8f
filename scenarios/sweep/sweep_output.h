#pragma once

#include "scenarios/sweep/sweep_table.h"

namespace scrim::scenarios {

/// The headings and the rows, for a person to read.
std::vector<Strings> SweepCells(const SweepTable& table);

/// Lines to go below them: the runs that ended early, and the conclusion.
Strings SweepNotes(const SweepTable& table);

std::string SweepAsJson(const SweepTable& table);

/// Text stays text in a spreadsheet.
std::string SweepAsCsv(const SweepTable& table);

/// A self-contained page with a chart of refusals against cost, and the table.
std::string SweepAsHtml(const SweepTable& table);

}  // namespace scrim::scenarios
