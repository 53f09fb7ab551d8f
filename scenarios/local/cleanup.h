#pragma once

#include "base/result.h"
#include "base/runtime.h"
#include "scenarios/local/fenced_api.h"

namespace scrim::scenarios {

/// Deletes every object of a run, finalizers or not, and waits until they are gone. Where no
/// controller manager runs, it also finishes the deletion of namespaces.
Result<void> RemoveRun(EventLoop& loop, FencedApi& api, bool has_controllers);

}  // namespace scrim::scenarios
