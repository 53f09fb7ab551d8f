#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "base/handle.h"

namespace scrim::io {

/// Owns a file descriptor, which is negative if it could not be opened.
class Descriptor : Pinned {
 public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor() { Close(); }

  int get() const { return number_; }

  void Close() {
    if (number_ >= 0) close(std::exchange(number_, -1));
  }

 private:
  int number_;
};

/// `errno`, in words.
inline std::string LastError() { return std::generic_category().message(errno); }

}  // namespace scrim::io
