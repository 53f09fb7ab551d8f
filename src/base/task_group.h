#pragma once

#include <cstdint>
#include <map>

#include "base/runtime.h"

namespace scrim::inline base {

/// Holds any number of timers until they fire. Destroying it cancels the rest.
class TaskGroup : NonCopyable {
 public:
  explicit TaskGroup(Runtime& runtime) : runtime_(runtime) {}

  void After(Duration delay, Task task) {
    const std::uint64_t id = next_id_++;
    timers_[id] = runtime_.After(delay, [this, id, task = std::move(task)] {
      timers_.erase(id);
      task();
    });
  }

 private:
  Runtime& runtime_;
  std::map<std::uint64_t, Timer> timers_;
  std::uint64_t next_id_ = 0;
};

}  // namespace scrim::inline base
