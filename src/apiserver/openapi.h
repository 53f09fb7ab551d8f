#pragma once

#include "apiserver/discovery.h"

namespace scrim::apiserver {

/// `/openapi/v2`, `/openapi/v3` and a document for each group below that.
DocumentsByPath OpenApiDocuments(const ResourcesByGroupVersion& groups);

}  // namespace scrim::apiserver
