#include "fakes/runtime/simulated_runtime.h"

namespace scrim::fakes {

Timer SimulatedRuntime::After(Duration delay, Task task) {
  auto state = std::make_shared<Task>(std::move(task));
  queue_.push({now_ + std::max(delay, Duration::zero()), next_order_++, state});
  return Timer(std::move(state));
}

Timer SimulatedRuntime::Every(Duration period, Task task) {
  auto timers = std::ranges::find(repeating_, period, &RepeatingTimers::period);
  if (timers == repeating_.end()) timers = repeating_.insert(timers, {period});
  auto state = std::make_shared<Task>(std::move(task));
  timers->entries.push_back({now_ + period, next_order_++, state});
  return Timer(std::move(state));
}

void SimulatedRuntime::RunOnce(Time deadline) {
  while (true) {
    const Entry* next = queue_.empty() ? nullptr : &queue_.top();
    RepeatingTimers* repeats_in = nullptr;
    for (RepeatingTimers& timers : repeating_) {
      if (timers.entries.empty() || (next != nullptr && timers.entries.front() < *next)) continue;
      next = &timers.entries.front();
      repeats_in = &timers;
    }
    if (next == nullptr || next->due > deadline) break;
    const Time due = next->due;
    const std::shared_ptr<Task> task = next->task.lock();
    if (repeats_in == nullptr) {
      queue_.pop();
    } else {
      std::deque<Entry>& entries = repeats_in->entries;
      if (task != nullptr)
        entries.push_back(
            {due + repeats_in->period, next_order_++, std::move(entries.front().task)});
      entries.pop_front();
    }
    if (task == nullptr) continue;
    now_ = due;
    return (*task)();
  }
  now_ = std::max(now_, deadline);
}

}  // namespace scrim::fakes
