#include "io/os/disk_files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>
#include <set>

#include "io/os/descriptor.h"
#include "io/os/replace_file.h"

namespace scrim::io {
namespace {

namespace fs = std::filesystem;

bool IsWithin(const fs::path& inner, const fs::path& outer) {
  return std::ranges::mismatch(inner, outer).in2 == outer.end();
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
    // A pipe has no size. Doubling all the way to the limit would take twice as much memory.
    if (bytes.size() + count > std::max(bytes.capacity(), kMaxFileBytes / 16))
      bytes.reserve(kMaxFileBytes);
    bytes.append(buffer.data(), count);
  }
}

Result<void> DiskFiles::Write(const std::string& path, std::string_view content) {
  return ReplaceFile(path, 0644, [content](int file) { return WriteAll(file, content); });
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
  std::set<fs::path> seen;
  // Links wait at the back, so that a folder which is also reached without one keeps that path.
  std::deque<fs::path> waiting{folder};
  try {
    while (!waiting.empty()) {
      const fs::path current = std::move(waiting.front());
      waiting.pop_front();
      if (!seen.insert(fs::canonical(current)).second) continue;
      for (const fs::directory_entry& entry : fs::directory_iterator(current)) {
        const fs::path& path = entry.path();
        if (path.filename().string().starts_with('.')) continue;
        std::error_code broken;
        if (!fs::is_directory(path, broken)) {
          if (!broken || path.has_extension()) {
            paths.push_back(path);
          } else if (broken != std::errc::too_many_symbolic_link_levels) {
            return Fail("cannot follow {}: {}", path.string(), broken.message());
          }
        } else if (!entry.is_symlink()) {
          waiting.push_front(path);
        } else if (const fs::path target = fs::canonical(path);
                   !IsWithin(fs::canonical(current), target) &&
                   !IsWithin(fs::canonical(folder), target)) {
          waiting.push_back(current.is_absolute() ? target : fs::proximate(target));
        }
      }
    }
  } catch (const fs::filesystem_error& error) {
    return Fail("cannot list {}: {}", error.path1().empty() ? folder : error.path1().string(),
                error.code().message());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace scrim::io
