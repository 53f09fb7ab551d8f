#pragma once

#include <array>
#include <bitset>
#include <string>

#include "base/duration.h"

namespace scrim::inline base {

/// Fails unless the system's time zone data has this IANA name. `UTC` needs no data.
Result<void> CheckTimeZone(const std::string& name);

/// The times that a cron expression names.
class Cron {
 public:
  /// Takes five fields, or a word such as `@daily`. docs/autoscalers.md has the syntax.
  static Result<Cron> Parse(std::string_view text);

  /// Whether it fires later than `after` and earlier than `before`, by the clocks of a zone that
  /// CheckTimeZone accepts. A time that the zone skips does not fire, and one that it repeats fires
  /// twice.
  bool FiresBetween(Time after, Time before, const std::string& zone) const;

 private:
  enum FieldIndex { kMinute, kHour, kDay, kMonth, kWeekday, kFieldCount };

  std::array<std::bitset<60>, kFieldCount> values_;
  /// Whether the day and the weekday must both match, as they must if either is a star.
  bool needs_both_days_ = false;
};

}  // namespace scrim::inline base
