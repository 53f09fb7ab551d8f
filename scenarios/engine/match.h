#pragma once

#include <optional>
#include <string>

#include "base/field.h"
#include "scenarios/engine/redaction.h"

namespace scrim::scenarios {

/// Refuses a `has` pattern with an unknown or misused `$` operator.
void CheckPattern(const Field& pattern);

/// The first way in which `have` differs from the pattern, as in `spec.replicas: want 6, have 4`.
std::optional<std::string> Mismatch(const Json& pattern, const Json& have, Redaction redaction = {},
                                    const std::string& path = "");

}  // namespace scrim::scenarios
