#pragma once

#include "base/json.h"

namespace scrim::scenarios {

/// Whether a GameServer meets any selector in the spec of a GameServerAllocation. It is written
/// from the documented meaning, and shares no code with the allocator.
bool MeetsASelector(const Json& spec, const Json& server);

/// A whole number in an object; 0 if it is absent.
std::int64_t AmountAt(const Json& json, std::initializer_list<std::string_view> keys);

bool ListHolds(const Json& list, const Json& value);

}  // namespace scrim::scenarios
