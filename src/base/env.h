#pragma once

#include "base/log.h"
#include "base/metrics.h"
#include "base/runtime.h"

namespace scrim::inline base {

/// What every long-running component needs from its process. All three outlive the component.
struct Env {
  Runtime& runtime;
  Log& log;
  Metrics& metrics;
};

}  // namespace scrim::inline base
