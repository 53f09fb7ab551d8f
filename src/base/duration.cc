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

/// A well-formed `number` of units, near kLongest at most. Either side of its point may be empty.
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
  const std::size_t zone_at = text.find_first_of("Z+-", kShape.size());
  if (zone_at == std::string_view::npos) return std::nullopt;
  const std::string_view zone = text.substr(zone_at);
  if (zone != "Z" && zone.size() != 6) return std::nullopt;
  for (std::size_t i = 0; i < kShape.size(); ++i) {
    if (kShape[i] == '0' ? !IsDigit(text[i]) : text[i] != kShape[i]) return std::nullopt;
  }
  const auto number = [text](std::size_t at, std::size_t digits) {
    return static_cast<int>(ParseInt(text.substr(at, digits)).value_or(0));
  };
  const chrono::year_month_day date = chrono::year(number(0, 4)) / number(5, 2) / number(8, 2);
  const auto seconds = ParseDuration(std::string(text.substr(17, zone_at - 17)) + "s");
  const chrono::sys_days day = date;
  const bool fits = date.year() >= chrono::year(1970) && day < kEndOfTime;
  if (!date.ok() || !fits || !seconds) return std::nullopt;
  const Duration offset =
      zone == "Z" ? 0min : 1h * number(zone_at + 1, 2) + 1min * number(zone_at + 4, 2);
  const Time time = day + 1h * number(11, 2) + 1min * number(14, 2) + *seconds +
                    (zone[0] == '-' ? offset : -offset);
  if (time >= kEndOfTime) return std::nullopt;
  return time;
}

}  // namespace scrim::inline base
