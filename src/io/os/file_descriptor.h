#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "base/handle.h"

namespace scrim::io {

/// Owns a file descriptor, which is negative if it could not be opened.
class FileDescriptor : NonCopyable {
 public:
  explicit FileDescriptor(int number) : number_(number) {}
  ~FileDescriptor() { Close(); }

  int get() const { return number_; }

  void Close() {
    if (number_ < 0) return;
    close(number_);
    number_ = -1;
  }

 private:
  int number_;
};

inline std::string ErrnoMessage() { return std::generic_category().message(errno); }

}  // namespace scrim::io
