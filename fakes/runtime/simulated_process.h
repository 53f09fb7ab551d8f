#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "base/env.h"
#include "base/process.h"
#include "base/signal.h"

namespace scrim::fakes {

/// The log, metrics, signals and exit of one simulated process.
class SimulatedProcess final : public Log, public Process {
 public:
  using Writer = std::function<void(Severity, std::string_view)>;

  /// Without a writer, the log goes nowhere.
  explicit SimulatedProcess(Runtime& runtime, Writer writer = nullptr)
      : runtime_(runtime), writer_(std::move(writer)) {}

  Env env() { return {runtime_, *this, metrics_}; }

  void Write(Severity severity, std::string_view message) override {
    if (writer_) writer_(severity, message);
  }
  void NoteRareBranch(RareBranch branch) override { Write(Severity::kDebug, NameOf(branch)); }

  Handle OnTermination(Task task) override { return terminated_.Subscribe(std::move(task)); }

  void Exit(Result<void> result) override {
    if (result_) return;
    if (!result) Write(Severity::kError, result.error().message);
    result_ = std::move(result);
    if (on_exit_) exit_ = runtime_.After(0s, on_exit_);
  }

  /// SIGTERM.
  void Terminate() { terminated_.Emit(); }

  /// `task` runs soon after Exit, and may destroy the process.
  void OnExit(Task task) { on_exit_ = std::move(task); }

  /// Nothing while it runs.
  const std::optional<Result<void>>& exit_result() const { return result_; }

 private:
  Runtime& runtime_;
  Writer writer_;
  Metrics metrics_;
  Signal<> terminated_;
  std::optional<Result<void>> result_;
  Task on_exit_;
  Timer exit_;
};

}  // namespace scrim::fakes
