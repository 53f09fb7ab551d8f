#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/field.h"
#include "base/result.h"

namespace scrim::scenarios {

/// Over a run's loads, counts are summed and waits are the longest.
enum class Figure {
  kRequested,
  kServed,
  kRefused,
  kInterrupted,
  kWaitP50,
  kWaitP99,
  kServerHours,
  kIdleServerHours,
  kNodeHours,
  kCost,
};

/// As a results line spells them, in the order of Figure.
inline constexpr std::array kFigureNames{
    "requested",      "served",      "refused",         "interrupted", "waitP50Seconds",
    "waitP99Seconds", "serverHours", "idleServerHours", "nodeHours",   "cost"};

/// What a sweep takes from one line of results.
struct RunFigures {
  std::string scenario;
  Json params;
  std::int64_t seed = 0;
  bool passed = false;
  bool complete = false;
  std::string message;
  std::array<double, kFigureNames.size()> figures{};
  std::map<std::string, double> refusals_by_cause;
  /// These three are only in a sweep's lines.
  Strings varied;
  int combination = 0;
  int planned_runs = 0;
};

RunFigures ReadRunFigures(const Field& line);

/// A mean over seeds.
struct Estimate {
  double mean = 0;
  std::optional<double> margin;  // Of its 95% confidence interval. One seed gives none.

  double low() const { return std::max(mean - margin.value_or(0), 0.0); }
  double high() const { return mean + margin.value_or(0); }
};

/// One combination.
struct SweepRow {
  std::string scenario;
  Json params;
  int seeds = 0;
  int passed_seeds = 0;
  int complete_seeds = 0;  // The estimates are of these runs.
  bool is_cheapest = false;
  std::array<Estimate, kFigureNames.size()> estimates{};
  std::string main_shortage;  // The cause of the most refusals.
  std::string early_end;      // The seed and message of the first run that is not complete.

  const Estimate& operator[](Figure figure) const {
    return estimates[static_cast<std::size_t>(figure)];
  }
  bool passed() const { return passed_seeds == seeds; }
};

struct SweepTable {
  std::vector<SweepRow> rows;
  Strings varied;  // The parameters that tell rows apart.
  bool has_several_scenarios = false;
  Figure price = Figure::kServerHours;  // By which the cheapest is chosen.
  int runs = 0;
  /// With either of these, no row is the cheapest.
  int missing_runs = 0;
  bool seeds_differ = false;

  /// `buffer=5 nodes=3`
  std::string NameOf(const SweepRow& row) const;
};

/// Collects runs, from one sweep or from its shards' files.
class SweepResults {
 public:
  /// A run that is already there counts once. It is an error if its figures differ.
  Result<void> Add(RunFigures run);

  SweepTable Table() const;

 private:
  using RunsBySeed = std::map<std::int64_t, RunFigures>;

  std::vector<RunsBySeed> rows_;
  std::map<std::string, std::size_t> row_numbers_;  // By scenario and parameters.
};

/// Text as it is, and anything else as JSON.
std::string FormatParameter(const Json& value);

}  // namespace scrim::scenarios
