#pragma once

#include "apiserver/endpoint.h"

namespace scrim::apiserver {

/// JSON that never changes, by its path.
using Documents = std::map<std::string, Json>;

/// The older form: `/apis`, `/apis/GROUP` and `/apis/GROUP/VERSION`.
Documents DiscoveryDocuments(const Groups& groups);

/// The same in one APIGroupDiscoveryList, which a client asks `/apis` for by its media type. It
/// knows only what an aggregated server has: named groups, namespaces, and no subresources.
Json AggregatedDiscovery(const Groups& groups);

}  // namespace scrim::apiserver
