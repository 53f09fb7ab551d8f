#include "io/os/disk_files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "io/os/descriptor.h"

namespace scrim::io {
namespace {

namespace fs = std::filesystem;

bool WriteAll(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    content.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

}  // namespace

Result<std::string> DiskFiles::Read(const std::string& path) {
  const Descriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (file.get() < 0 || fstat(file.get(), &status) != 0)
    return Fail("cannot read {}: {}", path, LastError());
  const auto too_large = [&path] {
    return Fail("cannot read {}: it is larger than the limit of {} GiB", path, kMaxFileBytes >> 30);
  };
  if (static_cast<std::size_t>(status.st_size) > kMaxFileBytes) return too_large();
  std::string bytes;
  bytes.reserve(status.st_size);
  std::array<char, 1 << 16> buffer{};
  while (true) {
    const ssize_t count = read(file.get(), buffer.data(), buffer.size());
    if (count == 0) return bytes;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return Fail("cannot read {}: {}", path, LastError());
    if (bytes.size() + count > kMaxFileBytes) return too_large();
    bytes.append(buffer.data(), count);
  }
}

Result<void> DiskFiles::Write(const std::string& path, std::string_view content) {
  // A leading dot keeps the unfinished file out of listings.
  std::string draft =
      fs::path(path).replace_filename("." + fs::path(path).filename().string() + ".XXXXXX");
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (file.get() >= 0 && WriteAll(file.get(), content) && fchmod(file.get(), 0644) == 0 &&
      fsync(file.get()) == 0 && std::rename(draft.c_str(), path.c_str()) == 0) {
    return {};
  }
  const std::string cause = LastError();
  if (file.get() >= 0) unlink(draft.c_str());
  return Fail("cannot write {}: {}", path, cause);
}

Result<void> DiskFiles::Append(const std::string& path, std::string_view content) {
  const Descriptor file(
      open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0644));
  if (file.get() >= 0 && WriteAll(file.get(), content)) return {};
  return Fail("cannot write {}: {}", path, LastError());
}

Result<void> DiskFiles::Remove(const std::string& path) {
  if (unlink(path.c_str()) == 0 || errno == ENOENT) return {};
  return Fail("cannot remove {}: {}", path, LastError());
}

bool DiskFiles::IsFolder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

Result<Strings> DiskFiles::List(const std::string& folder) {
  Strings paths;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error); !error && entry != fs::end(entry);
       entry.increment(error)) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!IsFolder(entry->path())) {
      paths.push_back(entry->path());
    }
  }
  if (error) return Fail("cannot list {}: {}", folder, error.message());
  std::ranges::sort(paths);
  return paths;
}

}  // namespace scrim::io
