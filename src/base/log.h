#pragma once

#include <fmt/core.h>

#include <string_view>

#include "base/handle.h"
#include "base/rare_branch.h"

namespace scrim::inline base {

enum class Severity { kDebug, kInfo, kWarning, kError };

constexpr std::string_view NameOf(Severity severity) {
  if (severity == Severity::kDebug) return "debug";
  if (severity == Severity::kInfo) return "info";
  return severity == Severity::kWarning ? "warning" : "error";
}

/// Where a process says what it does: stderr in production, the trace in a simulation.
class Log : NonCopyable {
 public:
  virtual ~Log() = default;

  virtual void Write(Severity severity, std::string_view message) = 0;

  /// False if a message of this severity would be dropped, and so need not be made.
  virtual bool IsEnabled(Severity /*severity*/) const { return true; }

  /// Only a simulation records it.
  virtual void NoteRareBranch(RareBranch /*branch*/) {}

  template <typename... Args>
  void Debug(fmt::format_string<Args...> format, Args&&... args) {
    Write(Severity::kDebug, fmt::format(format, std::forward<Args>(args)...));
  }

  template <typename... Args>
  void Info(fmt::format_string<Args...> format, Args&&... args) {
    Write(Severity::kInfo, fmt::format(format, std::forward<Args>(args)...));
  }

  template <typename... Args>
  void Warn(fmt::format_string<Args...> format, Args&&... args) {
    Write(Severity::kWarning, fmt::format(format, std::forward<Args>(args)...));
  }
};

/// Passes on what is at least as severe as `least`.
class FilteredLog final : public Log {
 public:
  FilteredLog(Log& log, Severity least) : log_(log), least_(least) {}

  void SetLeast(Severity least) { least_ = least; }

  void Write(Severity severity, std::string_view message) override {
    if (IsEnabled(severity)) log_.Write(severity, message);
  }
  bool IsEnabled(Severity severity) const override { return severity >= least_; }
  void NoteRareBranch(RareBranch branch) override { log_.NoteRareBranch(branch); }

 private:
  Log& log_;
  Severity least_;
};

}  // namespace scrim::inline base
