#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace scrim::inline base {

using Duration = std::chrono::nanoseconds;
using Time = std::chrono::sys_time<Duration>;
using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)

inline double InSeconds(Duration span) { return std::chrono::duration<double>(span).count(); }

/// Reads Go's syntax (`250ms`, `1h30m`, `1.5s`, `0`), from zero to ten years.
Result<Duration> ParseDuration(std::string_view text);

/// Writes Go's syntax, rounded down to the microsecond.
std::string FormatDuration(Duration duration);

/// RFC 3339 in UTC and whole seconds, as Kubernetes writes a `Time`.
std::string FormatTime(Time time);

/// The same with microseconds, as Kubernetes writes a `MicroTime`.
std::string FormatMicroTime(Time time);

/// Reads RFC 3339, with any fraction and zone, from 1970 to 2249.
std::optional<Time> ParseTime(std::string_view text);

}  // namespace scrim::inline base
