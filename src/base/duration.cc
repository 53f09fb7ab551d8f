#include "base/duration.h"

#include <absl/time/time.h>
#include <fmt/chrono.h>

#include "base/text.h"

namespace scrim::inline base {
namespace {

constexpr absl::Duration kLongest = absl::Hours(24 * 3650);
// Time counts nanoseconds in 64 bits, which ends in 2262.
constexpr Time kEndOfTime = std::chrono::sys_days(std::chrono::year(2250) / 1 / 1);

/// Abseil also reads `infinite-future`, fields of one digit, and zones such as `+01`.
bool HasFullWidthFields(std::string_view time) {
  if (time.size() < 20 || !IsDigit(time[0]) || time[10] != 'T' || time[16] != ':' ||
      !IsDigit(time[18]))
    return false;
  const std::string_view zone = time.substr(time.size() - 6);
  return zone.ends_with('Z') || ((zone[0] == '+' || zone[0] == '-') && zone[3] == ':');
}

std::tm ToUtcFields(Time time) { return fmt::gmtime(time.time_since_epoch() / 1s); }

}  // namespace

Result<Duration> ParseDuration(std::string_view text) {
  std::string ascii(text);
  ReplaceAll(ascii, "µs", "us");
  const bool starts_with_number = IsDigit(ascii[0]) || ascii[0] == '.';  // No sign, and no `inf`.
  absl::Duration duration;
  if (!starts_with_number || !absl::ParseDuration(ascii, &duration))
    return Fail("{} is not a duration such as 250ms, 10s or 1h30m", Quote(text));
  if (duration > kLongest) return Fail("{} is longer than the limit of ten years", Quote(text));
  return absl::ToChronoNanoseconds(duration);
}

std::string FormatDuration(Duration duration) {
  duration = std::chrono::floor<std::chrono::microseconds>(duration);
  if (duration == 0s) return "0s";
  if (duration > 0s && duration < 1ms) return fmt::format("{:g}ms", duration / 1.0ms);
  return absl::FormatDuration(absl::FromChrono(duration));
}

// These two are called for most writes, and fmt takes half of Abseil's time.
std::string FormatTime(Time time) { return fmt::format("{:%FT%T}Z", ToUtcFields(time)); }

std::string FormatMicroTime(Time time) {
  return fmt::format("{:%FT%T}.{:06}Z", ToUtcFields(time), time.time_since_epoch() % 1s / 1us);
}

std::optional<Time> ParseTime(std::string_view text) {
  absl::Time time;
  if (!HasFullWidthFields(text) ||
      !absl::ParseTime(absl::RFC3339_full, {text.data(), text.size()}, &time, nullptr))
    return std::nullopt;
  const Time parsed(absl::ToChronoNanoseconds(time - absl::UnixEpoch()));
  if (parsed < Time() || parsed >= kEndOfTime) return std::nullopt;
  return parsed;
}

}  // namespace scrim::inline base
