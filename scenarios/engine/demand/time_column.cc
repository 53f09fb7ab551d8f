#include <absl/time/time.h>
#include <re2/re2.h>

#include <cmath>

#include "base/text.h"
#include "scenarios/engine/demand/csv_column.h"

namespace scrim::scenarios {
namespace {

using SecondsColumn = std::vector<double>;

constexpr double kDaySeconds = 86'400;

enum class DateOrder { kDayFirst, kMonthFirst };

/// `25:30`, `1:05:30.5` or `7:05 PM`.
std::optional<double> ParseClock(const std::string& text) {
  static const LazyRE2 kClock{R"((?i)(\d{1,5}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:([ap])m)?)"};
  int hours = 0;
  int minutes = 0;
  std::string seconds;
  std::string half;
  if (!RE2::FullMatch(text, *kClock, &hours, &minutes, &seconds, &half)) return std::nullopt;
  if (!half.empty()) hours = hours % 12 + (Lowercase(half) == "p" ? 12 : 0);
  return hours * 3600.0 + minutes * 60.0 + std::stod("0" + seconds);
}

std::optional<double> ParseDate(const std::string& text, DateOrder order) {
  Strings formats{"%E4Y-%m-%d", "%E4Y/%m/%d", "%E4Y.%m.%d"};
  for (const std::string year : {"%E4Y", "%y"}) {
    for (const char* day_and_month : {"%d.%m.", "%d %b ", "%d-%b-", "%b %d, ", "%b %d "})
      formats.push_back(day_and_month + year);
    formats.push_back((order == DateOrder::kDayFirst ? "%d/%m/" : "%m/%d/") + year);
    formats.push_back((order == DateOrder::kDayFirst ? "%d-%m-" : "%m-%d-") + year);
  }
  for (const std::string& format : formats) {
    absl::Time time;
    if (absl::ParseTime(format, text, &time, nullptr) && text.find("infinite") == std::string::npos)
      return static_cast<double>(absl::ToUnixSeconds(time));
  }
  return std::nullopt;
}

/// A date, and perhaps a time of day and a zone.
class TimestampParser {
 public:
  explicit TimestampParser(DateOrder order) : order_(order) {}

  std::optional<double> operator()(const std::string& text) {
    static const LazyRE2 kParts{
        R"((.{6,30}?)(?:(?:T|,? +)(\d\d?:[\d:.]+(?: ?[AaPp][Mm])?) ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?)?)"};
    std::string date;
    std::string clock;
    std::string sign;
    std::string hours;
    std::string minutes;
    if (!RE2::FullMatch(text, *kParts, &date, &clock, &sign, &hours, &minutes)) return std::nullopt;
    if (date != last_date_) last_midnight_ = ParseDate(date, order_);
    last_date_ = date;
    const std::optional<double> of_day = clock.empty() ? 0 : ParseClock(clock);
    if (!last_midnight_ || !of_day) return std::nullopt;
    const double zone = std::stod("0" + hours) * 3600 + std::stod("0" + minutes) * 60;
    return *last_midnight_ + *of_day + (sign == "-" ? zone : -zone);
  }

 private:
  DateOrder order_;
  std::string last_date_;
  std::optional<double> last_midnight_;
};

std::optional<double> ParseOffset(std::string text) {
  std::erase(text, ' ');
  const Result<Duration> offset = ParseDuration(text);
  return offset ? std::optional(InSeconds(*offset)) : std::nullopt;
}

template <typename Parse>
Result<SecondsColumn> ParseEach(const CsvColumn& column, const char* kind, Parse parse) {
  SecondsColumn seconds;
  for (const auto& [line, text] : column.cells) {
    const std::optional<double> value = parse(text);
    if (!value) return Fail("{}: {} is not {}", line, Quote(text), kind);
    seconds.push_back(*value);
  }
  return seconds;
}

Result<std::vector<Duration>> FromEarliest(const CsvColumn& column, const SecondsColumn& seconds) {
  const bool falls = seconds.back() < seconds.front();
  const double earliest = std::min(seconds.front(), seconds.back());
  std::vector<Duration> offsets;
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    const auto& [line, text] = column.cells[i];
    if (i > 0 && seconds[i] != seconds[i - 1] && (seconds[i] < seconds[i - 1]) != falls)
      return Fail("{}: {} is out of order; sort the rows, and if the clocks changed, export in UTC",
                  line, Quote(text));
    if (std::abs(seconds[i] - earliest) > 3650 * kDaySeconds)
      return Fail("{}: {} is over ten years from the start", line, Quote(text));
    offsets.emplace_back(
        std::chrono::round<std::chrono::milliseconds>((seconds[i] - earliest) * 1s));
  }
  return offsets;
}

Result<std::vector<Duration>> ReadTimestamps(const CsvColumn& column) {
  const auto read = [&column](DateOrder order) {
    return ParseEach(column,
                     "a time such as 90m, 18:30, 2031-05-06 18:30 or 6.5.2031 18:30, written as in "
                     "the other rows",
                     TimestampParser(order))
        .and_then(
            [&column](const SecondsColumn& seconds) { return FromEarliest(column, seconds); });
  };
  auto day_first = read(DateOrder::kDayFirst);
  auto month_first = read(DateOrder::kMonthFirst);
  if (day_first && month_first) {
    const auto differs = std::ranges::mismatch(*day_first, *month_first).in1;
    if (differs == day_first->end()) return day_first;
    const auto& [line, text] = column.cells[differs - day_first->begin()];
    return Fail("{}: {} may start with the day or the month; write dates as 2031-05-06", line,
                Quote(text));
  }
  const bool starts_with_day =
      TimestampParser(DateOrder::kDayFirst)(column.cells[0].text).has_value();
  return month_first || (!day_first && !starts_with_day) ? month_first : day_first;
}

/// Without a unit in the heading, they are seconds, or milliseconds since 1970 as Grafana has them.
Result<SecondsColumn> ReadPlainNumbers(const CsvColumn& column) {
  static const LazyRE2 kWord{"([a-z]+)"};
  ASSIGN_OR_RETURN(SecondsColumn numbers, ReadNumberColumn(column));
  std::optional<double> unit;
  re2::StringPiece rest(column.heading);
  for (std::string word; !unit && RE2::FindAndConsume(&rest, *kWord, &word);)
    unit = SecondsInUnit(word);
  if (numbers[0] >= 1e11) unit = 1e-3;
  if (!unit && numbers[0] > 36'500 && numbers[0] < 73'000) {
    return Fail(
        "{}: {} may be seconds or a spreadsheet's day number; format the column as dates, or name "
        "it seconds",
        column.cells[0].line, Quote(column.cells[0].text));
  }
  for (double& number : numbers) number *= unit.value_or(1);
  return numbers;
}

Result<SecondsColumn> ReadClocks(const CsvColumn& column) {
  ASSIGN_OR_RETURN(SecondsColumn seconds,
                   ParseEach(column, "a time of day, as in the other rows", ParseClock));
  // Going back by more than half a day is going on past midnight.
  double days = 0;
  for (std::size_t i = 1; i < seconds.size(); ++i) {
    if (seconds[i] + days < seconds[i - 1] - kDaySeconds / 2) days += kDaySeconds;
    seconds[i] += days;
  }
  return seconds;
}

}  // namespace

std::optional<double> SecondsInUnit(const std::string& word) {
  for (const auto& [seconds, words] : {std::pair(1e-3, "ms|millis|millisecond"),
                                       std::pair(1.0, "s|sec|second|sekunden?|seconde|segundo"),
                                       std::pair(60.0, "m|min|minuten?|minuto"),
                                       std::pair(3600.0, "h|hr|hour|stunden?|heure|hora"),
                                       std::pair(kDaySeconds, "d|day|tage?|jour|dia")}) {
    if (RE2::FullMatch(word, fmt::format("(?:{})s?", words))) return seconds;
  }
  return std::nullopt;
}

bool LooksLikeTime(const std::string& text) {
  return ParseOffset(text) || ParseClock(text) || TimestampParser(DateOrder::kDayFirst)(text) ||
         TimestampParser(DateOrder::kMonthFirst)(text);
}

Result<std::vector<Duration>> ReadTimeColumn(const CsvColumn& column) {
  // A plain 0 may start a column of any kind of offset.
  const bool starts_with_zero = column.cells[0].text == "0" && column.cells.size() > 1;
  const std::string& sample = column.cells[starts_with_zero ? 1 : 0].text;
  Result<SecondsColumn> seconds;
  if (LooksLikeNumber(sample)) {
    seconds = ReadPlainNumbers(column);
  } else if (ParseOffset(sample)) {
    seconds = ParseEach(column, "a duration such as 1h30m, as in the other rows", ParseOffset);
  } else if (ParseClock(sample)) {
    seconds = ReadClocks(column);
  } else {
    return ReadTimestamps(column);
  }
  return seconds.and_then(
      [&column](const SecondsColumn& all) { return FromEarliest(column, all); });
}

}  // namespace scrim::scenarios
