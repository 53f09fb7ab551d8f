#include "io/os/replace_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "io/os/file_descriptor.h"

namespace scrim::io {

bool WriteAll(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    content.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

std::string TempFileTemplateBeside(const std::string& path) {
  return std::filesystem::path(path).replace_filename(".scrim-XXXXXX");
}

Result<void> ReplaceFile(const std::string& path, mode_t mode,
                         const std::function<bool(int descriptor)>& fill) {
  std::string temp_path = TempFileTemplateBeside(path);
  const FileDescriptor file(mkostemp(temp_path.data(), O_CLOEXEC));
  if (file.get() >= 0 && fill(file.get()) && fchmod(file.get(), mode) == 0 &&
      fsync(file.get()) == 0 && std::rename(temp_path.c_str(), path.c_str()) == 0) {
    return {};
  }
  const std::string cause = ErrnoMessage();
  if (file.get() >= 0) unlink(temp_path.c_str());
  return Fail("cannot write {}: {}", path, cause);
}

}  // namespace scrim::io
