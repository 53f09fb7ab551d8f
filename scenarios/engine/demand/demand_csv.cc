#include "scenarios/engine/demand/demand_csv.h"

#include <re2/re2.h>

#include "base/yaml/encoding.h"
#include "scenarios/engine/demand/csv_column.h"
#include "scenarios/engine/demand/csv_rows.h"

namespace scrim::scenarios {
namespace {

constexpr std::size_t kMaxDemandRows = 200'000;

/// Without the unit that Grafana's formatted export adds.
std::string WithoutRateUnit(std::string text) {
  static const LazyRE2 kUnit{R"( ?(req/s|reqps|ops/s|c/s|/s)$)"};
  RE2::Replace(&text, *kUnit, "");
  return text;
}

bool LooksLikeRate(const std::string& text) { return LooksLikeNumber(WithoutRateUnit(text)); }

bool IsTimeAndRate(const CsvRow& row) {
  return row.cells.size() >= 2 && LooksLikeRate(row.cells.back()) &&
         (LooksLikeTime(row.cells[0]) || LooksLikeNumber(row.cells[0]));
}

/// A row with one sound cell counts too, so that a slip in the first row does not make it a title.
bool StartsData(const CsvRow& row) {
  return row.cells.size() >= 2 && (LooksLikeRate(row.cells[1]) || LooksLikeTime(row.cells[0]) ||
                                   LooksLikeNumber(row.cells[0]));
}

/// The one that gives most of the first rows a time and a rate.
char FindSeparator(std::string_view text) {
  return std::ranges::max({'\t', ';', '|', ','}, {}, [text](char separator) {
    const auto rows = SplitCsv(text, separator, 100).value_or(std::vector<CsvRow>());
    return std::pair(std::ranges::count_if(rows, IsTimeAndRate),
                     std::ranges::count_if(rows, StartsData));
  });
}

bool NamesATime(const std::string& heading) {
  static const LazyRE2 kTime{R"(^(time|date|offset|second|minute|hour|at$))"};
  return RE2::PartialMatch(heading, *kTime);
}

/// The seconds that the column's rates are for, by its heading.
Result<double> SecondsPerRate(const CsvColumn& rates) {
  static const LazyRE2 kLabels{R"(\{.*\})"};  // Of a Prometheus series.
  static const LazyRE2 kPer{R"((/|\b(?:per|pro|par|por|je)\b) ?([1-9]\d{0,5})? ?([a-z]+))"};
  static const LazyRE2 kAbbreviation{R"(\b[rq]p([mh])\b)"};
  std::string heading = rates.heading;
  RE2::GlobalReplace(&heading, *kLabels, "");
  std::ranges::replace_if(
      heading, [](char c) { return c == '_' || c == '-'; }, ' ');
  std::string word;
  if (RE2::PartialMatch(heading, *kAbbreviation, &word)) return SecondsInUnit(word).value_or(1);
  bool is_understood = heading.find("increase(") == std::string::npos;
  re2::StringPiece rest(heading);
  std::string per;
  std::string count;
  while (RE2::FindAndConsume(&rest, *kPer, &per, &count, &word)) {
    if (const std::optional<double> unit = SecondsInUnit(word))
      return *unit * static_cast<double>(ParseInt(count).value_or(1));
    if (per != "/") is_understood = false;
  }
  if (is_understood) return 1;
  return Fail(
      R"({}: the heading {} does not say what time a rate is for; write "per second" or "per 5 minutes")",
      rates.cells[0].line - 1, Quote(rates.heading));
}

/// The times and the rates.
Result<std::pair<CsvColumn, CsvColumn>> ReadColumns(const std::string& text) {
  const char separator = FindSeparator(text);
  ASSIGN_OR_RETURN(std::vector<CsvRow> rows, SplitCsv(text, separator, kMaxDemandRows + 1));
  if (rows.size() > kMaxDemandRows)
    return Fail("{}: a demand file may have at most {} rows", rows.back().line, kMaxDemandRows);
  auto first = std::ranges::find_if(rows, StartsData);
  if (first == rows.end())
    return Fail("1: no row has a time and a rate, such as 2031-05-06 18:00,0.5");
  // A time alone is a title only above the headings.
  while (first != rows.begin() && std::prev(first)->cells.size() == 1 &&
         LooksLikeTime(std::prev(first)->cells[0]))
    --first;
  const Strings headings = first != rows.begin() ? std::prev(first)->cells : Strings();
  CsvColumn times{.separator = separator};
  CsvColumn rates{.separator = separator};
  // The date and the time of day may each have a column.
  const std::size_t time_columns =
      first->cells.size() > 2 && first->cells[1].find(':') != std::string::npos ? 2 : 1;
  if (headings.size() > time_columns) {
    times.heading = Lowercase(headings.front());
    rates.heading = Lowercase(headings[time_columns]);
  }
  for (auto& [line, cells] : std::ranges::subrange(first, rows.end())) {
    if (cells == headings) continue;
    if (cells.size() <= time_columns)
      return Fail("{}: {} stands alone; give the row a time and a rate, or remove it", line,
                  Quote(cells[0]));
    if (time_columns == 2) {
      cells[0] += " " + cells[1];
      cells.erase(cells.begin() + 1);
    }
    // Further columns may hold notes.
    if (std::any_of(cells.begin() + 2, cells.end(), LooksLikeRate))
      return Fail("{}: this row has several rates; keep only the time and one", line);
    times.cells.push_back({line, cells[0]});
    rates.cells.push_back({line, WithoutRateUnit(cells[1])});
  }
  if (NamesATime(rates.heading) && !NamesATime(times.heading)) std::swap(times, rates);
  return std::pair(std::move(times), std::move(rates));
}

Result<DemandCurve> ParseDemandCsv(const std::string& text) {
  ASSIGN_OR_RETURN(const auto columns, ReadColumns(text));
  const auto& [time_column, rate_column] = columns;
  ASSIGN_OR_RETURN(const std::vector<Duration> times, ReadTimeColumn(time_column));
  ASSIGN_OR_RETURN(const std::vector<double> rates, ReadNumberColumn(rate_column));
  ASSIGN_OR_RETURN(const double seconds, SecondsPerRate(rate_column));
  DemandCurve curve;
  for (std::size_t i = 0; i < times.size(); ++i) {
    curve.push_back({times[i], rates[i] / seconds});
    if (curve[i].rate < 0 || curve[i].rate > kMaxRequestsPerSecond)
      return Fail("{}: {} is no rate from 0 to {} requests a second", rate_column.cells[i].line,
                  Quote(rate_column.cells[i].text), kMaxRequestsPerSecond);
  }
  if (curve.back().at < curve.front().at) std::ranges::reverse(curve);
  return curve;
}

}  // namespace

Result<DemandCurve> ReadDemandCsv(Files& files, const std::string& path) {
  ASSIGN_OR_RETURN(std::string bytes, files.Read(path));
  if (bytes.starts_with("PK\x03\x04")) return Fail("{} is a workbook; save it as CSV", path);
  ASSIGN_OR_RETURN(const std::string text, DecodeText(path, std::move(bytes)));
  return ParseDemandCsv(text).map_error(
      [&path](const Error& error) { return Error{path + ":" + error.message}; });
}

}  // namespace scrim::scenarios
