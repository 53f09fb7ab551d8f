#include "scenarios/sweep/sweep_output.h"

#include "scenarios/report/results_line.h"

namespace scrim::scenarios {
namespace {

std::string FormatEstimate(const Estimate& estimate) {
  std::string mean = FormatFigure(estimate.mean);
  if (estimate.margin.value_or(0) < 0.0005) return mean;
  const double margin = *estimate.margin;
  return mean + " ±" +
         (margin < 99 && margin >= 0.01 ? fmt::format("{:.2g}", margin)
                                        : FormatFigure(margin < 1 ? margin : std::round(margin)));
}

/// An apostrophe keeps a spreadsheet from reading a formula, a number or a date.
std::string CsvText(const std::string& given) {
  std::string text = OneLine(given);
  const std::string_view word = Trim(text);
  const bool is_read_otherwise =
      !word.empty() &&
      (std::string_view("=+-@").find(word[0]) != std::string::npos ||
       (IsDigit(word[0]) && word.find_first_not_of("0123456789.,:/-+eE") == std::string::npos));
  if (is_read_otherwise) text.insert(0, "'");
  ReplaceAll(text, "\"", "\"\"");
  return "\"" + text + "\"";
}

}  // namespace

std::vector<Strings> SweepCells(const SweepTable& table) {
  std::vector<std::pair<const char*, Figure>> shown{
      {"refused", Figure::kRefused},      {"interrupted", Figure::kInterrupted},
      {"wait p99, s", Figure::kWaitP99},  {"server-hours", Figure::kServerHours},
      {"idle", Figure::kIdleServerHours}, {"node-hours", Figure::kNodeHours}};
  if (table.price == Figure::kCost) shown.emplace_back("cost", Figure::kCost);
  std::vector<Strings> cells{{"", "passed"}};
  for (const auto& [heading, figure] : shown) cells[0].emplace_back(heading);
  cells[0].emplace_back();
  for (const SweepRow& row : table.rows) {
    Strings& line = cells.emplace_back(
        Strings{table.NameOf(row), fmt::format("{}/{}", row.passed_seeds, row.seeds)});
    for (const auto& [heading, figure] : shown)
      line.push_back(row.complete_seeds > 0 ? FormatEstimate(row[figure]) : "-");
    line.push_back(row.is_cheapest ? "cheapest" : "");
  }
  return cells;
}

Strings SweepNotes(const SweepTable& table) {
  Strings notes;
  std::string conclusion = "no combination passed on every seed";
  for (const SweepRow& row : table.rows) {
    const std::string name = table.NameOf(row);
    if (!row.passed() && !row.main_shortage.empty())
      notes.push_back(fmt::format("{}: most refusals: {}", name, row.main_shortage));
    if (!row.early_end.empty())
      notes.push_back(fmt::format("{}: the figures leave out {} that ended early, first {}", name,
                                  Pluralize(row.seeds - row.complete_seeds, "run"), row.early_end));
    if (row.is_cheapest) conclusion = "the cheapest that passed on every seed: " + name;
  }
  if (table.seeds_differ)
    conclusion = "the rows have different seeds, so none is marked as the cheapest";
  if (table.missing_runs > 0)
    conclusion = fmt::format("only {} of {} runs are here, so none is marked as the cheapest",
                             table.runs, table.runs + table.missing_runs);
  notes.push_back(table.rows.empty() ? "no run is done" : conclusion);
  return notes;
}

std::string SweepAsJson(const SweepTable& table) {
  Json rows = Json::array();
  for (const SweepRow& row : table.rows) {
    Json object = {{"scenario", row.scenario},   {"params", row.params},
                   {"seeds", row.seeds},         {"passedSeeds", row.passed_seeds},
                   {"passed", row.passed()},     {"completeSeeds", row.complete_seeds},
                   {"cheapest", row.is_cheapest}};
    for (std::size_t i = 0; i < kFigureNames.size(); ++i) {
      const Estimate& estimate = row.estimates[i];
      Json& figure = object[kFigureNames[i]];
      if (row.complete_seeds > 0) figure["mean"] = estimate.mean;
      if (estimate.margin) figure.Merge({{"low", estimate.low()}, {"high", estimate.high()}});
    }
    rows.push_back(std::move(object));
  }
  return Dump(rows, 2) + "\n";
}

std::string SweepAsCsv(const SweepTable& table) {
  Strings headings{"scenario"};
  for (const std::string& name : table.varied) headings.push_back(CsvText(name));
  headings.insert(headings.end(), {"seeds", "passedSeeds", "completeSeeds", "passed", "cheapest"});
  for (const std::string name : kFigureNames)
    headings.insert(headings.end(), {name, name + "Low", name + "High"});
  std::string csv = Join(headings, ",") + "\n";
  const auto number_if = [](bool known, double value) {
    return known ? fmt::format("{:.10g}", value) : "";
  };
  for (const SweepRow& row : table.rows) {
    csv += CsvText(row.scenario);
    for (const std::string& name : table.varied) {
      const Json& value = row.params[name];
      csv += "," + (value.is_number() ? Dump(value) : CsvText(FormatParameter(value)));
    }
    csv += fmt::format(",{},{},{},{},{}", row.seeds, row.passed_seeds, row.complete_seeds,
                       row.passed(), row.is_cheapest);
    for (const Estimate& estimate : row.estimates) {
      csv += fmt::format(",{},{},{}", number_if(row.complete_seeds > 0, estimate.mean),
                         number_if(estimate.margin.has_value(), estimate.low()),
                         number_if(estimate.margin.has_value(), estimate.high()));
    }
    csv += "\n";
  }
  return csv;
}

}  // namespace scrim::scenarios
