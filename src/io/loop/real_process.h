#pragma once

#include <optional>

#include "base/process.h"
#include "io/loop/asio_loop.h"

namespace scrim::io {

/// This process.
class RealProcess final : public Process {
 public:
  explicit RealProcess(AsioLoop& loop) : loop_(loop) {}

  Handle OnTermination(Task task) override { return loop_.OnTermination(std::move(task)); }

  void Exit(Result<void> outcome) override {
    if (!outcome_) outcome_ = std::move(outcome);
  }

  /// Turns the loop until Exit is called.
  Result<void> Run() {
    while (!outcome_) loop_.RunOnce(Time::max());
    return *outcome_;
  }

 private:
  AsioLoop& loop_;
  std::optional<Result<void>> outcome_;
};

}  // namespace scrim::io
