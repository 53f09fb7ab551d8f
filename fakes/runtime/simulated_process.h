#pragma once

#include <functional>
#include <utility>

#include "base/env.h"

namespace scrim::fakes {

/// The log and metrics of one simulated process.
class SimulatedProcess final : public Log {
 public:
  using Writer = std::function<void(Severity, std::string_view)>;

  /// Without a writer, the log goes nowhere.
  explicit SimulatedProcess(Runtime& runtime, Writer writer = nullptr)
      : runtime_(runtime), writer_(std::move(writer)) {}

  Env env() { return {runtime_, *this, metrics_}; }

  void Write(Severity severity, std::string_view message) override {
    if (writer_) writer_(severity, message);
  }

 private:
  Runtime& runtime_;
  Writer writer_;
  Metrics metrics_;
};

}  // namespace scrim::fakes
