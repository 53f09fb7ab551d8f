#pragma once

#include <string>
#include <string_view>

#include "base/handle.h"
#include "base/result.h"

namespace scrim::io {

/// Writes a file that only this user can read, and removes it when the Handle is dropped. It
/// replaces only a file left behind by a dead process, recognized by having the same first line.
Result<Handle> WritePrivateFile(const std::string& path, std::string_view content);

/// A new folder in memory that only this user can enter. It is removed with all that it holds.
class PrivateFolder : NonCopyable {
 public:
  PrivateFolder();
  ~PrivateFolder();

  /// Empty if it could not be made.
  const std::string& path() const { return path_; }

 private:
  std::string path_ = "/dev/shm/scrim-XXXXXX";
};

}  // namespace scrim::io
