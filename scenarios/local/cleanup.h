#pragma once

#include "base/result.h"
#include "base/runtime.h"
#include "scenarios/local/run_scoped_api.h"

namespace scrim::scenarios {

/// Deletes every object of a run, finalizers or not, and waits until they are gone. Where no
/// controller manager runs, it also finishes the deletion of namespaces.
Result<void> DeleteRunObjects(EventLoop& loop, RunScopedApi& api, bool has_controller_manager);

}  // namespace scrim::scenarios
