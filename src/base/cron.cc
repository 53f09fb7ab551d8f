#include "base/cron.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/time/time.h>

#include <algorithm>

#include "base/text.h"

namespace scrim::inline base {
namespace {

struct CronField {
  const char* name;
  int least;
  int most;
  const char* words = "";  // For the values from `least` on.
};

constexpr auto kCronFields = std::to_array<CronField>({
    {"minute", 0, 59},
    {"hour", 0, 23},
    {"day", 1, 31},
    {"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"},
    {"weekday", 0, 6, "sun mon tue wed thu fri sat"},
});

Result<std::int64_t> ParseCronValue(const std::string& text, const CronField& field) {
  const Strings words = Split(field.words, ' ');
  const auto word = std::ranges::find(words, Lowercase(text));
  if (!text.empty() && word != words.end()) return field.least + (word - words.begin());
  const std::int64_t number = ParseInt(text).value_or(-1);
  if (number >= field.least && number <= field.most) return number;
  return Fail("the {} {} is not from {} to {}", field.name, Quote(text), field.least, field.most);
}

/// Adds the values of one item of a list. Returns whether it is a star that skips no value.
Result<bool> AddCronItem(const std::string& item, const CronField& field, std::bitset<60>& values) {
  const Strings parts = Split(item, '/');
  const Strings ends = Split(parts[0], '-');
  const std::int64_t step = parts.size() == 2 ? ParseInt(parts[1]).value_or(0) : 1;
  if (parts.size() > 2 || ends.size() > 2 || step < 1)
    return Fail("the {} {} is not like 5, 1-5 or */5", field.name, Quote(item));
  const bool is_star = parts[0] == "*" || parts[0] == "?";
  std::int64_t first = field.least;
  std::int64_t last = field.most;
  if (!is_star) {
    ASSIGN_OR_RETURN(first, ParseCronValue(ends.front(), field));
    ASSIGN_OR_RETURN(last, ParseCronValue(ends.back(), field));
    if (ends.size() == 1 && parts.size() == 2) last = field.most;
  }
  if (first > last) return Fail("the {} {} ends before it starts", field.name, Quote(item));
  for (std::int64_t value = first; value <= last; ++value) {
    if ((value - first) % step == 0) values.set(value);
  }
  return is_star && step == 1;
}

}  // namespace

// Abseil would also take a path, and `localtime`, which differs from one machine to the next.
Result<void> CheckTimeZone(const std::string& name) {
  const auto is_allowed = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("/_+-").find(c) != std::string_view::npos;
  };
  absl::TimeZone zone;
  if (name.size() <= 64 && absl::ascii_isupper(name[0]) && std::ranges::all_of(name, is_allowed) &&
      absl::LoadTimeZone(name, &zone))
    return {};
  return Fail("{} is not a time zone such as Europe/Paris, or the package tzdata is missing",
              Quote(name));
}

Result<Cron> Cron::Parse(std::string_view text) {
  static const StringMap kWords{{"@annually", "0 0 1 1 *"}, {"@daily", "0 0 * * *"},
                                {"@hourly", "0 * * * *"},   {"@midnight", "0 0 * * *"},
                                {"@monthly", "0 0 1 * *"},  {"@weekly", "0 0 * * 0"},
                                {"@yearly", "0 0 1 1 *"}};
  if (text.find("TZ=") != std::string_view::npos) return Fail("names a zone; set timezone instead");
  const std::string expanded = kWords.contains(text) ? ValueOf(kWords, text) : std::string(text);
  const Strings fields = absl::StrSplit(expanded, absl::ByAnyChar(" \t\n"), absl::SkipEmpty());
  if (fields.size() != kFieldCount) {
    return Fail(
        "{} is neither five fields (minute, hour, day, month, weekday) nor a word such as "
        "@daily",
        Quote(text));
  }
  Cron cron;
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    for (const std::string& item : Split(fields[i], ',')) {
      ASSIGN_OR_RETURN(const bool is_star, AddCronItem(item, kCronFields[i], cron.values_[i]));
      if (is_star && (i == kDay || i == kWeekday)) cron.needs_both_days_ = true;
    }
  }
  return cron;
}

bool Cron::FiresBetween(Time after, Time before, const std::string& zone) const {
  absl::TimeZone clocks;
  absl::LoadTimeZone(zone, &clocks);
  for (Time time = std::chrono::floor<std::chrono::minutes>(after) + 1min; time < before;) {
    const absl::CivilMinute local =
        absl::ToCivilMinute(absl::FromUnixSeconds(time.time_since_epoch() / 1s), clocks);
    const int weekday = (static_cast<int>(absl::GetWeekday(local)) + 1) % 7;  // From Sunday.
    const bool by_day = values_[kDay][local.day()];
    const bool by_weekday = values_[kWeekday][weekday];
    const bool is_day = values_[kMonth][local.month()] &&
                        (needs_both_days_ ? by_day && by_weekday : by_day || by_weekday);
    if (!is_day && local.hour() < 20) {
      time += 1h * (20 - local.hour());  // Not to midnight, since the day may be a short one.
    } else if (!is_day || !values_[kHour][local.hour()]) {
      time += 1min * (60 - local.minute());
    } else if (!values_[kMinute][local.minute()]) {
      time += 1min;
    } else {
      return true;
    }
  }
  return false;
}

}  // namespace scrim::inline base
