#pragma once

#include <memory>
#include <optional>

#include "base/handle.h"
#include "io/os/descriptor.h"
#include "io/os/subprocess.h"

namespace scrim::io {

/// A program that runs beside us, with our stderr for both of its outputs. Destroying it kills it
/// and all of its process group, and so does our own death.
class Child : Pinned {
 public:
  static Result<std::unique_ptr<Child>> Start(const Command& command);
  ~Child();

  /// SIGTERM.
  void Terminate();

  /// Nothing while it runs. An end by a signal is 128 and its number, as in a shell. After
  /// Terminate it runs until all that it started has ended, since a shell dies before its command.
  std::optional<int> ExitCode();

 private:
  Child(int lifeline, int pulse) : lifeline_(lifeline), pulse_(pulse) {}

  int pid_ = 0;
  Descriptor lifeline_;
  Descriptor pulse_;
  bool terminating_ = false;
  std::optional<int> exit_code_;
};

}  // namespace scrim::io
