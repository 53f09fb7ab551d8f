#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/duration.h"

// Each column is read as a whole, because one cell can show how the others are meant. An error
// starts with a line.
namespace scrim::scenarios {

struct CsvCell {
  int line = 0;
  std::string text;
};

struct CsvColumn {
  std::string heading;  // In lower case; empty if the file has none.
  std::vector<CsvCell> cells;
  char separator = ',';  // Of the file.
};

/// The seconds in a unit of time such as `min`, `hours` or `Stunde`, given in lower case.
std::optional<double> SecondsInUnit(const std::string& word);

/// Whether the text has only what a number has, in any locale.
bool LooksLikeNumber(const std::string& text);

/// Whether the text is a duration, a time of day or a timestamp.
bool LooksLikeTime(const std::string& text);

/// With a decimal point or comma, and with or without groups of thousands.
Result<std::vector<double>> ReadNumberColumn(const CsvColumn& column);

/// The times from the earliest one. They rise, or else they fall, from row to row.
Result<std::vector<Duration>> ReadTimeColumn(const CsvColumn& column);

}  // namespace scrim::scenarios
