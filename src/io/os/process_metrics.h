#pragma once

#include "base/metrics.h"

namespace scrim::io {

/// Adds Prometheus's standard `process_*` series until the Handle is dropped. Call it at start-up.
Handle ExportProcessMetrics(Metrics& metrics);

}  // namespace scrim::io
