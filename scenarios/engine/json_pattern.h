#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/field.h"
#include "scenarios/simulation/redaction.h"

namespace scrim::scenarios {

inline constexpr const char* kContainsOperator = "$contains";

/// Whether it is a map such as `{$gte: 1}`.
bool IsPatternOperator(const Json& pattern);

/// Refuses a `has` pattern with an unknown or misused `$` operator.
void CheckPattern(const Field& pattern);

/// Replaces each text in the pattern that starts with `$` by what `value_of` gives for it.
Result<Json> ExpandPattern(const Json& pattern,
                           const std::function<Result<Json>(const std::string&)>& value_of);

bool MatchesPattern(const Json& pattern, const Json& actual);

/// How many of the pattern's values `actual` fails.
int CountMismatches(const Json& pattern, const Json& actual);

/// The first way in which `actual` differs from the pattern, as in `spec.replicas: want 6, have 4`.
std::optional<std::string> FirstMismatch(const Json& pattern, const Json& actual,
                                         Redaction redaction = {}, const std::string& path = "");

}  // namespace scrim::scenarios
