#pragma once

#include <unistd.h>

#include <fstream>
#include <iostream>
#include <string>

#include "base/log.h"
#include "base/result.h"
#include "io/os/descriptor.h"
#include "io/os/program.h"

namespace scrim::cmd {

/// A file that a flag names. It is opened before the work, so that a bad path wastes none.
class Output {
 public:
  Result<void> Open(const std::string& path) {
    path_ = path;
    if (!path.empty() && path != "-") file_.open(path, std::ios::binary);
    return Check();
  }

  std::ostream& stream() { return path_ == "-" ? std::cout : file_; }

  Result<void> Check() {
    if (!path_.empty() && !stream().flush())
      return Fail("cannot write {}: {}", path_, io::LastError());
    return {};
  }

 private:
  std::string path_;
  std::ofstream file_;
};

/// A log for a person: words alone, on stderr.
class PlainLog final : public Log {
 public:
  void Write(Severity /*severity*/, std::string_view message) override {
    std::cerr << fmt::format("{}\n", message);
  }
};

/// Whether it can redraw a line.
inline bool IsTerminal(int descriptor) {
  return isatty(descriptor) == 1 && io::EnvironmentVariable("TERM") != "dumb";
}

}  // namespace scrim::cmd
