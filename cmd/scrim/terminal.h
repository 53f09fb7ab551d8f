#pragma once

#include <unistd.h>

#include "base/log.h"
#include "io/os/program.h"

namespace scrim::cmd {

/// A log for a person to read: only the message, on stderr.
class PlainTextLog final : public Log {
 public:
  void Write(Severity /*severity*/, std::string_view message) override {
    io::PrintToStderr(OneLine(message) + "\n");
  }
};

/// Whether the descriptor is a terminal that can redraw a line.
inline bool IsTerminal(int descriptor) {
  return isatty(descriptor) == 1 && io::EnvironmentVariable("TERM") != "dumb";
}

}  // namespace scrim::cmd
