#pragma once

#include <optional>

#include "base/process.h"
#include "io/loop/asio_loop.h"

namespace scrim::io {

/// The Process interface for the real operating-system process.
class RealProcess final : public Process {
 public:
  explicit RealProcess(AsioLoop& loop) : loop_(loop) {}

  Handle OnTermination(Task task) override { return loop_.OnTermination(std::move(task)); }

  void Exit(Result<void> result) override {
    if (!exit_result_) exit_result_ = std::move(result);
  }

  /// Runs the loop until Exit is called.
  Result<void> Run() {
    while (!exit_result_) loop_.RunOnce(Time::max());
    return *exit_result_;
  }

 private:
  AsioLoop& loop_;
  std::optional<Result<void>> exit_result_;
};

}  // namespace scrim::io
