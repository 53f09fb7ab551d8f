#include "base/duration.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/text.h"

namespace scrim::inline base {
namespace {

namespace chrono = std::chrono;

struct Unit {
  std::string_view suffix;
  Duration length;
};

constexpr std::array<Unit, 7> kUnits{
    {{"ns", 1ns}, {"us", 1us}, {"µs", 1us}, {"ms", 1ms}, {"s", 1s}, {"m", 1min}, {"h", 1h}}};
constexpr Duration kLongest = 24h * 3650;
// Time counts nanoseconds in 64 bits, which ends in 2262.
constexpr chrono::sys_days kEndOfTime = chrono::year(2250) / 1 / 1;
constexpr std::string_view kNumberCharacters = "0123456789.";

std::string_view Take(std::string_view& text, std::size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

/// `number` must be well formed, and small enough to fit. Either side of its point may be empty.
/// The whole part stays an integer, because a double loses nanoseconds after 104 days.
Duration FromUnits(std::string_view number, Duration unit) {
  const std::int64_t whole = ParseInt(Take(number, number.find('.'))).value_or(0);
  double fraction = 0;
  std::from_chars(number.begin(), number.end(), fraction);
  return whole * unit + Duration(std::llround(fraction * static_cast<double>(unit.count())));
}

std::string InUnits(Duration duration, Duration unit) {
  std::string text = fmt::format(
      "{:.6f}", static_cast<double>(duration.count()) / static_cast<double>(unit.count()));
  text.erase(text.find_last_not_of('0') + 1);
  return text.ends_with('.') ? text.substr(0, text.size() - 1) : text;
}

std::string FormatToTheSecond(Time time) {
  const auto day = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss clock(chrono::floor<chrono::seconds>(time - day));
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

/// A 0 in `shape` stands for any digit.
bool HasShape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(
      text, shape, [](char got, char want) { return want == '0' ? IsDigit(got) : got == want; });
}

/// Nothing, or a point and digits.
bool IsFraction(std::string_view text) {
  return text.empty() ||
         (text.size() > 1 && text[0] == '.' && std::ranges::all_of(text.substr(1), IsDigit));
}

int NumberAt(std::string_view text, std::size_t at, std::size_t digits) {
  return static_cast<int>(ParseInt(text.substr(at, digits)).value_or(0));
}

/// From 00:00 to 23:59.
std::optional<Duration> ParseClock(std::string_view text) {
  if (!HasShape(text, "00:00")) return std::nullopt;
  const chrono::hours hours(NumberAt(text, 0, 2));
  const chrono::minutes minutes(NumberAt(text, 3, 2));
  if (hours >= 24h || minutes >= 60min) return std::nullopt;
  return hours + minutes;
}

/// How far a zone such as Z, +01:00 or -08:00 is ahead of UTC.
std::optional<Duration> ParseZone(std::string_view text) {
  if (text == "Z") return Duration::zero();
  const std::string_view sign = Take(text, 1);
  const std::optional<Duration> offset = ParseClock(text);
  if (!offset || (sign != "+" && sign != "-")) return std::nullopt;
  return sign == "+" ? *offset : -*offset;
}

}  // namespace

Result<Duration> ParseDuration(std::string_view text) {
  if (text == "0") return Duration::zero();
  Duration total = 0s;
  std::string_view rest = text;
  do {
    const std::string_view number = Take(rest, rest.find_first_not_of(kNumberCharacters));
    const std::string_view suffix = Take(rest, rest.find_first_of(kNumberCharacters));
    const auto* unit = std::ranges::find(kUnits, suffix, &Unit::suffix);
    double count = 0;
    const auto [end, error] = std::from_chars(number.begin(), number.end(), count);
    if (error != std::errc() || end != number.end() || unit == kUnits.end()) {
      return Fail("{} is not a duration such as 250ms, 10s or 1h30m", Quote(text));
    }
    const bool fits = count <= static_cast<double>(kLongest / unit->length);
    if (fits) total += FromUnits(number, unit->length);
    if (!fits || total > kLongest) {
      return Fail("{} is longer than the limit of ten years", Quote(text));
    }
  } while (!rest.empty());
  return total;
}

std::string FormatDuration(Duration duration) {
  duration = chrono::floor<chrono::microseconds>(duration);
  if (duration > 0s && duration < 1s) return InUnits(duration, 1ms) + "ms";
  std::string text;
  if (duration >= 1h) text += fmt::format("{}h", duration / 1h);
  if (duration % 1h >= 1min) text += fmt::format("{}m", duration % 1h / 1min);
  if (text.empty() || duration % 1min != 0s) text += InUnits(duration % 1min, 1s) + "s";
  return text;
}

std::string FormatTime(Time time) { return FormatToTheSecond(time) + "Z"; }

std::string FormatMicroTime(Time time) {
  return fmt::format("{}.{:06}Z", FormatToTheSecond(time), time.time_since_epoch() % 1s / 1us);
}

std::optional<Time> ParseTime(std::string_view text) {
  constexpr std::string_view kShape = "0000-00-00T00:00:00";
  const std::string_view stamp = Take(text, kShape.size());
  const std::string_view fraction = Take(text, text.find_first_of("Z+-"));
  const std::optional<Duration> offset = ParseZone(text);
  if (!HasShape(stamp, kShape) || !IsFraction(fraction) || !offset) return std::nullopt;
  const chrono::year_month_day date =
      chrono::year(NumberAt(stamp, 0, 4)) / NumberAt(stamp, 5, 2) / NumberAt(stamp, 8, 2);
  const chrono::sys_days day = date;
  const bool fits = date.year() >= chrono::year(1970) && day < kEndOfTime;
  const std::optional<Duration> clock = ParseClock(stamp.substr(11, 5));
  const chrono::seconds seconds(NumberAt(stamp, 17, 2));  // Any minute may have a leap second.
  if (!date.ok() || !fits || !clock || seconds > 60s) return std::nullopt;
  const Time time = day + *clock + seconds + FromUnits(fraction, 1s) - *offset;
  if (time < Time() || time >= kEndOfTime) return std::nullopt;
  return time;
}

}  // namespace scrim::inline base
