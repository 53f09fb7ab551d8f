#pragma once

#include <cstddef>
#include <functional>

#include "base/runtime.h"

namespace scrim::io {

/// The number of cores that this process may use.
int CoreCount();

/// Calls `work` for each index below `count`, on `threads` threads. Each call returns a task, and
/// those run one at a time in the order of the indexes, so output does not depend on timing.
/// A call that returns no task ends the work: no further index is started.
void RunInParallel(std::size_t count, int threads,
                   const std::function<Task(std::size_t index)>& work);

}  // namespace scrim::io
