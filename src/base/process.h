#pragma once

#include "base/result.h"
#include "base/runtime.h"

namespace scrim::inline base {

/// How a program is asked to end, and how it ends.
class Process : NonCopyable {
 public:
  virtual ~Process() = default;

  /// Runs `task` on the first SIGTERM or SIGINT.
  virtual Handle OnTermination(Task task) = 0;

  /// Has the program destroyed soon, never from inside this call. Only the first outcome counts.
  virtual void Exit(Result<void> result) = 0;
};

}  // namespace scrim::inline base
