#pragma once

#include "apiserver/served_resource.h"

namespace scrim::apiserver {

using DocumentsByPath = std::map<std::string, Json>;

/// Unaggregated discovery: `/apis`, `/apis/GROUP` and `/apis/GROUP/VERSION`.
DocumentsByPath DiscoveryDocuments(const ResourcesByGroupVersion& groups);

/// Discovery as one APIGroupDiscoveryList, which a client requests from `/apis` by its media type.
/// It supports only what an aggregated server has: named groups, namespaces, and no subresources.
Json AggregatedDiscovery(const ResourcesByGroupVersion& groups);

}  // namespace scrim::apiserver
