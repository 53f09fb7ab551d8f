#pragma once

#include <atomic>
#include <string>

#include "base/duration.h"
#include "base/result.h"
#include "base/text.h"

namespace scrim::io {

struct ProcessCommand {
  Strings arguments;      // The first is the program, which is looked up in PATH.
  StringMap environment;  // Added to our own environment, overriding it.
  bool discards_stderr = false;
};

/// Starts a command with no input, `output` as its stdout, and our stderr, and returns its pid.
/// With `inherited_fds`, it gets those as descriptors 3 and up, and leads its own process group.
Result<int> Spawn(ProcessCommand command, int output, const std::vector<int>& inherited_fds = {});

/// Runs a command with no input and our stderr, and returns its output. Blocks. Fails unless it
/// exits with 0; it is killed after `timeout`, past `max_mib` of output, or once `cancelled` is
/// set.
Result<std::string> RunCommand(const ProcessCommand& command, Duration timeout,
                               const std::atomic<bool>& cancelled, std::size_t max_mib = 1);

}  // namespace scrim::io
