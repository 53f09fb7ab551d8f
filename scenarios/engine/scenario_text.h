#pragma once

#include <string>

#include "base/files.h"
#include "base/json.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

// A scenario that a program makes is a JSON draft. It runs by way of its text, so that what is
// written to a file is what has run, line for line.

std::string TextOf(const Json& draft);

/// With stand-ins for what may be secret. Its steps must hold their manifests, and not paths.
Json Redacted(Json draft);

/// `file` is what messages call it.
Result<Scenario> ReadDraft(Files& files, const std::string& file, const Json& draft);

}  // namespace scrim::scenarios
