#include "fakes/runtime/simulated_runtime.h"

namespace scrim::fakes {

Timer SimulatedRuntime::After(Duration delay, Task task) {
  auto state = std::make_shared<Task>(std::move(task));
  queue_.push({now_ + std::max(delay, Duration::zero()), next_order_++, state});
  return Timer(std::move(state));
}

void SimulatedRuntime::RunOnce(Time deadline) {
  while (!queue_.empty() && queue_.top().due <= deadline) {
    const Time due = queue_.top().due;
    const std::shared_ptr<Task> task = queue_.top().task.lock();
    queue_.pop();
    if (task == nullptr) continue;
    now_ = due;
    return (*task)();
  }
  now_ = std::max(now_, deadline);
}

}  // namespace scrim::fakes
