#pragma once

#include "apiserver/discovery.h"

namespace scrim::apiserver {

/// `/openapi/v2`, `/openapi/v3` and a document for each group below that.
Documents OpenApiDocuments(const Groups& groups);

}  // namespace scrim::apiserver
