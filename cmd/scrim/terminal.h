#pragma once

#include <unistd.h>

#include "base/log.h"
#include "io/os/program.h"

namespace scrim::cmd {

/// A log for a person: words alone, on stderr.
class PlainLog final : public Log {
 public:
  void Write(Severity /*severity*/, std::string_view message) override {
    io::PrintToStderr(OneLine(message) + "\n");
  }
};

/// Whether it can redraw a line.
inline bool IsTerminal(int descriptor) {
  return isatty(descriptor) == 1 && io::EnvironmentVariable("TERM") != "dumb";
}

}  // namespace scrim::cmd
