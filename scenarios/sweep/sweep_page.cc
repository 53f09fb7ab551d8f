#include <cmath>

#include "scenarios/report/markup.h"
#include "scenarios/report/results_line.h"
#include "scenarios/sweep/sweep_output.h"

namespace scrim::scenarios {
namespace {

// It starts as the timeline's page does, by which `--report` knows a file that it may replace.
constexpr std::string_view kSweepPageHead = R"html(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Scrim</title>
<style>
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --faint: #667080; --rule: #dde1e7; --bad: #cf222e; --good: #1a7f37; }
@media (prefers-color-scheme: dark) {
  :root { --paper: #14171c; --ink: #e4e8ee; --faint: #97a1b0; --rule: #313743; --bad: #ff7b72; --good: #56d364; }
}
body { margin: 18px 24px; background: var(--paper); color: var(--ink); font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 18px; }
p { margin: 4px 0; color: var(--faint); }
svg { display: block; width: 100%; max-width: 900px; overflow: visible; font-size: 13px; }
text { fill: currentColor; }
.axis { color: var(--faint); } .axis line { stroke: var(--rule); }
.passed { color: var(--good); } .failed { color: var(--bad); }
.passed path, .failed path { stroke: currentColor; opacity: 0.5; }
circle { stroke: currentColor; stroke-width: 2; fill: currentColor; } .failed circle { fill: var(--paper); }
table { margin: 12px 0; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 18px 3px 0; border-bottom: 1px solid var(--rule); text-align: left; white-space: nowrap; }
</style>
</head>
<body>
)html";

/// With more rows than this, only the cheapest is labelled.
constexpr std::size_t kMaxLabelledPoints = 24;

/// Maps figures to pixels, between round ends.
class ChartAxis {
 public:
  ChartAxis(double least, double most, double first_pixel, double last_pixel)
      : first_pixel_(first_pixel), last_pixel_(last_pixel) {
    const double rough = std::max({most - least, most / 50, 0.05}) / 5;
    step_ = std::pow(10, std::floor(std::log10(rough)));
    if (rough > step_) step_ *= rough > 2 * step_ ? 5 : 2;
    first_ = std::floor(least / step_);
    last_ = std::max(std::ceil(most / step_), first_ + 1);
  }

  double PixelOf(double figure) const {
    return first_pixel_ +
           (figure / step_ - first_) / (last_ - first_) * (last_pixel_ - first_pixel_);
  }

  std::vector<double> Ticks() const {
    std::vector<double> ticks;
    for (int i = 0; i <= last_ - first_; ++i) ticks.push_back((first_ + i) * step_);
    return ticks;
  }

 private:
  double first_pixel_;
  double last_pixel_;
  double step_ = 1;
  double first_ = 0;  // In steps, as is the next.
  double last_ = 1;
};

std::string DrawAxes(const ChartAxis& x, const ChartAxis& y, const char* price_name) {
  std::string svg = fmt::format(R"(<g class="axis"><text x="60" y="22">refused requests</text>)"
                                R"(<text x="420" y="384" text-anchor="middle">{}</text>)",
                                price_name);
  for (const double tick : x.Ticks())
    svg += fmt::format(R"(<line x1="{0:.1f}" x2="{0:.1f}" y1="40" y2="340"/>)"
                       R"(<text x="{0:.1f}" y="362" text-anchor="middle">{1:g}</text>)",
                       x.PixelOf(tick), tick);
  for (const double tick : y.Ticks())
    svg += fmt::format(R"(<line x1="60" x2="780" y1="{0:.1f}" y2="{0:.1f}"/>)"
                       R"(<text x="52" y="{0:.1f}" dy="4" text-anchor="end">{1:g}</text>)",
                       y.PixelOf(tick), tick);
  return svg + "</g>\n";
}

std::string DrawSweepChart(const SweepTable& table) {
  std::vector<SweepRow> rows = table.rows;
  std::erase_if(rows, [](const SweepRow& row) { return row.complete_seeds == 0; });
  if (rows.empty()) return "";
  double least_price = rows[0][table.price].low();
  double most_price = 0;
  double most_refused = 1;
  for (const SweepRow& row : rows) {
    least_price = std::min(least_price, row[table.price].low());
    most_price = std::max(most_price, row[table.price].high());
    most_refused = std::max(most_refused, row[Figure::kRefused].high());
  }
  const ChartAxis x(least_price, most_price, 60, 780);
  const ChartAxis y(0, most_refused, 340, 40);
  std::string svg = R"(<svg viewBox="0 0 900 392" role="img" aria-label="Refusals against cost">)" +
                    DrawAxes(x, y, table.price == Figure::kCost ? "cost" : "server-hours");
  for (const SweepRow& row : rows) {
    const Estimate& price = row[table.price];
    const Estimate& refused = row[Figure::kRefused];
    const std::string name =
        EscapeMarkup(table.NameOf(row) + (row.is_cheapest ? ", cheapest" : ""));
    svg += fmt::format(
        R"(<g class="{0}"><title>{1}</title><path d="M{4:.1f} {3:.1f}H{5:.1f}M{2:.1f} {6:.1f}V{7:.1f}"/>)"
        R"(<circle cx="{2:.1f}" cy="{3:.1f}" r="{8}"/><text x="{2:.1f}" y="{3:.1f}" dx="8" dy="-8">{9}</text></g>)"
        "\n",
        row.passed() ? "passed" : "failed", name, x.PixelOf(price.mean), y.PixelOf(refused.mean),
        x.PixelOf(price.low()), x.PixelOf(price.high()), y.PixelOf(refused.low()),
        y.PixelOf(refused.high()), row.is_cheapest ? 6 : 4,
        row.is_cheapest || rows.size() <= kMaxLabelledPoints ? name : "");
  }
  return svg + "</svg>\n";
}

}  // namespace

std::string SweepAsHtml(const SweepTable& table) {
  std::string html = fmt::format(
      "{}<h1>{}</h1>\n<p>Means over the seeds, with 95% intervals. A filled point passed on every "
      "seed.</p>\n{}<table>\n",
      kSweepPageHead, EscapeMarkup(table.rows.empty() ? "" : table.rows[0].scenario),
      DrawSweepChart(table));
  const char* tag = "th";
  for (const Strings& row : SweepCells(table)) {
    html += "<tr>";
    for (const std::string& cell : row)
      html += fmt::format("<{0}>{1}</{0}>", tag, EscapeMarkup(cell));
    html += "</tr>\n";
    tag = "td";
  }
  html += "</table>\n";
  for (const std::string& note : SweepNotes(table)) html += "<p>" + EscapeMarkup(note) + "</p>\n";
  return html + "</body>\n</html>\n";
}

}  // namespace scrim::scenarios
