#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <string>

#include "base/log.h"
#include "base/result.h"
#include "io/os/descriptor.h"
#include "io/os/program.h"

namespace scrim::cmd {

/// A file that a flag names. It is opened before the work, so that a bad path wastes none, and
/// emptied only when there is something to write.
class Output {
 public:
  static constexpr std::string_view kPage = "<!doctype html>";

  /// It replaces only a file that starts with `mark`, so that a slip on the command line costs no
  /// scenario or capture. Without a mark it replaces none.
  Result<void> Open(const std::string& path, std::optional<std::string_view> mark) {
    path_ = path;
    if (path.empty() || path == "-") return Check();
    std::error_code absent;
    stale_ =
        std::filesystem::is_regular_file(path, absent) && !std::filesystem::is_empty(path, absent);
    std::string start(mark.value_or("").size(), '\0');
    if (stale_) std::ifstream(path).read(start.data(), std::ssize(start));
    if (stale_ && start != mark)
      return Fail("{} exists, and would be overwritten; remove it, or name another file", path);
    file_.open(path, std::ios::binary | std::ios::app);
    return Check();
  }

  std::ostream& stream() {
    std::error_code ignored;  // Writing tells.
    if (std::exchange(stale_, false)) std::filesystem::resize_file(path_, 0, ignored);
    return path_ == "-" ? std::cout : file_;
  }

  Result<void> Check() {
    if (!path_.empty() && !(path_ == "-" ? std::cout : file_).flush())
      return Fail("cannot write {}: {}", path_, io::LastError());
    return {};
  }

 private:
  std::string path_;
  std::ofstream file_;
  bool stale_ = false;
};

/// Whether two flags name one file, which need not exist.
inline bool IsSameFile(const std::string& one, const std::string& other) {
  std::error_code ignored;
  const auto resolve = [&ignored](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  return !one.empty() && !other.empty() && resolve(one) == resolve(other);
}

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
