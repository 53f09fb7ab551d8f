#pragma once

#include <memory>

#include "base/runtime.h"

namespace boost::asio {
class io_context;
}

namespace scrim::io {

/// The event loop of a real process. Its clock is the wall clock at start-up plus the steady time
/// since. It must outlive its Handles and every thread that posts to it.
class AsioLoop final : public EventLoop {
 public:
  AsioLoop();
  ~AsioLoop() override;

  Time Now() const override;
  Timer After(Duration delay, Task task) override;
  std::uint64_t Random() override;
  void RunOnce(Time deadline) override;

  /// The one call that other threads may make. Tasks from one thread run in order.
  void Post(Task task);

  /// Runs `task` on the first SIGTERM or SIGINT. A second one ends the process at once.
  Handle OnTermination(Task task);

  boost::asio::io_context& context();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace scrim::io
