#include <absl/strings/numbers.h>
#include <re2/re2.h>

#include "base/text.h"
#include "scenarios/engine/demand/csv_column.h"

namespace scrim::scenarios {
namespace {

std::optional<double> ParseNumber(std::string text, char decimal_mark) {
  static const LazyRE2 kWithPoint{
      R"([+-]?((\d+|[1-9]\d{0,2}([, ']\d{3})+)(\.\d*)?|\.\d+)([eE][+-]?\d{1,2})?)"};
  if (decimal_mark == ',') {
    for (char& c : text) {
      if (c == ',' || c == '.') c = c == ',' ? '.' : ',';
    }
  }
  if (text.size() > 64 || !RE2::FullMatch(text, *kWithPoint)) return std::nullopt;
  std::erase_if(text, [](char c) { return c == ',' || c == ' ' || c == '\''; });
  double number = 0;
  return absl::SimpleAtod(text, &number) ? std::optional(number) : std::nullopt;
}

Result<std::vector<double>> ParseNumbers(const CsvColumn& column, char decimal_mark) {
  std::vector<double> numbers;
  for (const auto& [line, text] : column.cells) {
    const std::optional<double> number = ParseNumber(text, decimal_mark);
    if (!number && LooksLikeNumber(text))
      return Fail("{}: {} has another decimal mark than other rows", line, Quote(text));
    if (!number) return Fail("{}: {} is not a number", line, Quote(text));
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace

bool LooksLikeNumber(const std::string& text) {
  return ParseNumber(text, '.') || ParseNumber(text, ',');
}

Result<std::vector<double>> ReadNumberColumn(const CsvColumn& column) {
  const CsvCell* ambiguous = nullptr;
  for (const CsvCell& cell : column.cells) {
    if (cell.text.find_first_of(".,") == std::string::npos) continue;
    const bool with_point = ParseNumber(cell.text, '.').has_value();
    if (with_point != ParseNumber(cell.text, ',').has_value())
      return ParseNumbers(column, with_point ? '.' : ',');
    // Where commas separate cells, a point is the decimal mark.
    if (with_point && ambiguous == nullptr &&
        (column.separator != ',' || cell.text.find(',') != std::string::npos))
      ambiguous = &cell;
  }
  if (ambiguous == nullptr) return ParseNumbers(column, '.');
  return Fail(
      "{}: {} may have a decimal mark or a group of thousands, and no other row shows which; write "
      "no groups, or four decimals",
      ambiguous->line, Quote(ambiguous->text));
}

}  // namespace scrim::scenarios
