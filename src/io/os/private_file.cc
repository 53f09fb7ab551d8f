#include "io/os/private_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>
#include <memory>

#include "io/os/file_descriptor.h"

namespace scrim::io {

Result<Handle> WritePrivateFile(const std::string& path, std::string_view content) {
  constexpr mode_t kOwnerOnly = 0600;
  const auto file = std::make_shared<FileDescriptor>(
      open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, kOwnerOnly));
  struct stat found {};
  if (file->get() < 0 || fstat(file->get(), &found) != 0)
    return Fail("cannot write {}: {}", path, ErrnoMessage());
  if (!S_ISREG(found.st_mode)) return Fail("cannot write {}: it is not a plain file", path);
  if (flock(file->get(), LOCK_EX | LOCK_NB) != 0)
    return Fail("{} is in use by another process", path);

  const std::string_view first_line = content.substr(0, content.find('\n'));
  std::string start(first_line.size(), '\0');
  if (found.st_size > 0 &&
      (pread(file->get(), start.data(), start.size(), 0) < 0 || start != first_line))
    return Fail("{} exists, and is not ours to replace", path);

  if (fchmod(file->get(), kOwnerOnly) != 0 || ftruncate(file->get(), 0) != 0 ||
      write(file->get(), content.data(), content.size()) != std::ssize(content))
    return Fail("cannot write {}: {}", path, ErrnoMessage());
  return Handle(std::shared_ptr<void>(file.get(), [file, path](void*) { unlink(path.c_str()); }));
}

PrivateFolder::PrivateFolder() {
  if (mkdtemp(path_.data()) == nullptr) path_.clear();
}

PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace scrim::io
