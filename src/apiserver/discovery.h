#pragma once

#include "apiserver/endpoint.h"

namespace scrim::apiserver {

/// JSON that never changes, by its path.
using Documents = std::map<std::string, Json>;

/// The older form: `/apis`, `/apis/GROUP` and `/apis/GROUP/VERSION`.
Documents DiscoveryDocuments(const Groups& groups);

/// All of that in one APIGroupDiscoveryList, which a client asks `/apis` for by its media type.
Json AggregatedDiscovery(const Groups& groups);

}  // namespace scrim::apiserver
