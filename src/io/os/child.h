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
  void Terminate() const;

  /// Nothing while it runs. An end by a signal is 128 and its number, as in a shell.
  std::optional<int> ExitCode();

 private:
  Child(int pid, int lifeline) : pid_(pid), lifeline_(lifeline) {}

  int pid_;
  Descriptor lifeline_;
  std::optional<int> exit_code_;
};

}  // namespace scrim::io
