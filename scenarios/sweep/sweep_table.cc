#include "scenarios/sweep/sweep_table.h"

#include <boost/math/distributions/students_t.hpp>

#include <numeric>

namespace scrim::scenarios {
namespace {

double ReadFigure(const Field& figure) {
  if (!figure.json().is_number() || figure.json() < 0 || figure.json() > 1e18)
    figure.Invalid("must be a number, from 0");
  return figure.json().number_or(0.0);
}

Estimate EstimateOf(const std::vector<double>& samples) {
  if (samples.empty()) return {};
  const auto count = static_cast<double>(samples.size());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  if (samples.size() == 1) return {mean};
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  const double t = quantile(boost::math::students_t(count - 1), 0.975);
  return {mean, t * std::sqrt(squares / (count - 1) / count)};
}

SweepRow RowOf(const std::map<std::int64_t, RunFigures>& runs) {
  const RunFigures& first = runs.begin()->second;
  SweepRow row{first.scenario, first.params, static_cast<int>(runs.size())};
  std::array<std::vector<double>, kFigureNames.size()> samples;
  std::map<std::string, double> refusals;
  for (const auto& [seed, run] : runs) {
    row.passed_seeds += run.passed ? 1 : 0;
    if (!run.complete) {
      if (row.early_end.empty()) row.early_end = fmt::format("seed {}, {}", seed, run.message);
      continue;
    }
    ++row.complete_seeds;
    for (std::size_t i = 0; i < samples.size(); ++i) samples[i].push_back(run.figures[i]);
    for (const auto& [cause, count] : run.refusals_by_cause) refusals[cause] += count;
  }
  std::ranges::transform(samples, row.estimates.begin(), EstimateOf);
  if (!refusals.empty())
    row.main_shortage = std::ranges::max_element(refusals, {}, [](const auto& entry) {
                          return entry.second;
                        })->first;
  return row;
}

void MarkCheapest(SweepTable& table) {
  const auto price_of = [&table](const SweepRow& row) {
    return std::pair(row[table.price].mean, row[Figure::kServerHours].mean);
  };
  SweepRow* cheapest = nullptr;
  for (SweepRow& row : table.rows) {
    if (row.passed() && (cheapest == nullptr || price_of(row) < price_of(*cheapest)))
      cheapest = &row;
  }
  if (cheapest != nullptr) cheapest->is_cheapest = true;
}

}  // namespace

RunFigures ReadRunFigures(const Field& line) {
  line.Required("params").Keys();
  RunFigures run{
      .scenario = line.Required("scenario").String(),
      .params = line["params"].json(),
      .seed = line.Required("seed").Int64(0, 0, std::numeric_limits<std::int64_t>::max()),
      .passed = line.Required("passed").Bool(),
      .complete = line["complete"].Bool(true),
      .message = line["message"].String(),
      .varied = line["sweep"]["vary"].StringList(),
      .combination = line["sweep"]["combination"].Int(),
      .planned_runs = line["sweep"]["runs"].Int()};
  for (std::size_t i = 0; i < kFigureNames.size(); ++i) {
    const auto figure = static_cast<Figure>(i);
    double& value = run.figures[i];
    if (figure >= Figure::kServerHours) {
      value = ReadFigure(line.Required(kFigureNames[i]));
      continue;
    }
    for (const Field& load : line["loads"].Items()) {
      const double of_load = ReadFigure(load.Required(kFigureNames[i]));
      value = figure >= Figure::kWaitP50 ? std::max(value, of_load) : value + of_load;
    }
  }
  for (const Field& load : line["loads"].Items()) {
    for (const std::string& cause : load["refusedBecause"].Keys())
      run.refusals_by_cause[cause] += ReadFigure(load["refusedBecause"][cause]);
  }
  return run;
}

Result<void> SweepResults::Add(RunFigures run) {
  const auto [number, is_new] = row_numbers_.emplace(run.scenario + Dump(run.params), rows_.size());
  if (is_new) rows_.emplace_back();
  const RunFigures& kept = rows_[number->second].try_emplace(run.seed, run).first->second;
  if (kept.figures == run.figures && kept.passed == run.passed) return {};
  return Fail(
      "an earlier line has other results for seed {} and these parameters; join only files "
      "of the same scenario and manifests",
      run.seed);
}

SweepTable SweepResults::Table() const {
  std::vector<const RunsBySeed*> ordered;
  ordered.reserve(rows_.size());
  for (const RunsBySeed& runs : rows_) ordered.push_back(&runs);
  std::ranges::stable_sort(
      ordered, {}, [](const RunsBySeed* runs) { return runs->begin()->second.combination; });
  SweepTable table;
  const auto add_varied = [&table](const std::string& name) {
    if (std::ranges::count(table.varied, name) == 0) table.varied.push_back(name);
  };
  int planned_runs = 0;
  for (const RunsBySeed* runs : ordered) {
    const SweepRow& row = table.rows.emplace_back(RowOf(*runs));
    const RunFigures& run = runs->begin()->second;
    table.runs += row.seeds;
    planned_runs = std::max(planned_runs, run.planned_runs);
    table.seeds_differ |=
        !std::ranges::equal(std::views::keys(*runs), std::views::keys(*ordered[0]));
    table.has_several_scenarios |= row.scenario != table.rows[0].scenario;
    if (row[Figure::kCost].mean > 0) table.price = Figure::kCost;
    std::ranges::for_each(run.varied, add_varied);
    for (const auto& [name, value] : row.params.members()) {
      if (value != At(table.rows[0].params, {name})) add_varied(name);
    }
  }
  table.missing_runs = std::max(planned_runs - table.runs, 0);
  if (table.missing_runs == 0 && !table.seeds_differ) MarkCheapest(table);
  return table;
}

std::string SweepTable::NameOf(const SweepRow& row) const {
  Strings parts;
  if (has_several_scenarios || varied.empty()) parts.push_back(row.scenario);
  for (const std::string& name : varied)
    parts.push_back(name + "=" + FormatParameter(row.params[name]));
  return Join(parts, " ");
}

std::string FormatParameter(const Json& value) {
  return value.is_string() || value.is_null() ? value.text() : Dump(value);
}

}  // namespace scrim::scenarios
