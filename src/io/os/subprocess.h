#pragma once

#include <atomic>
#include <string>

#include "base/duration.h"
#include "base/result.h"
#include "base/text.h"

namespace scrim::io {

struct Command {
  Strings arguments;      // The first is the program, which is looked up in PATH.
  StringMap environment;  // On top of our own.
};

/// Starts a command with no input, that descriptor as its output, and our stderr. Yields its pid.
/// With `lifelines`, it gets those as descriptors 3 and up, and leads a process group of its own.
Result<int> Spawn(Command command, int output, const std::vector<int>& lifelines = {});

/// Runs a command with no input and our stderr, and returns its output. Blocks. Fails unless it
/// exits with 0; it is killed after `timeout`, past 1 MiB of output, or once `abandon` is set.
Result<std::string> RunCommand(const Command& command, Duration timeout,
                               const std::atomic<bool>& abandon);

}  // namespace scrim::io
