#pragma once

#include "base/json.h"

namespace scrim::scenarios {

/// Whether a GameServer matches any selector in the spec of a GameServerAllocation. This follows
/// the documentation, and shares no code with the allocator.
bool MatchesAnySelector(const Json& spec, const Json& server);

/// Reads a number or a numeric string. Returns 0 if it is absent.
std::int64_t IntegerAt(const Json& json, std::initializer_list<std::string_view> keys);

bool ListContains(const Json& list, const Json& value);

}  // namespace scrim::scenarios
