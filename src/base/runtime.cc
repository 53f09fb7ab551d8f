#include "base/runtime.h"

#include <memory>

namespace scrim::inline base {
namespace {

struct RepeatingTimer : std::enable_shared_from_this<RepeatingTimer> {
  RepeatingTimer(Runtime& runtime, Duration period, Task task)
      : runtime(runtime), period(period), task(std::move(task)) {}

  void ScheduleNext() {
    next = runtime.After(period, [this] {
      const auto self = shared_from_this();  // The task may drop its Timer.
      ScheduleNext();
      task();
    });
  }

  Runtime& runtime;
  Duration period;
  Task task;
  Timer next;
};

}  // namespace

Timer Runtime::Every(Duration period, Task task) {
  auto timer = std::make_shared<RepeatingTimer>(*this, period, std::move(task));
  timer->ScheduleNext();
  return Timer(std::move(timer));
}

}  // namespace scrim::inline base
