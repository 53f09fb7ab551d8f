#include "io/os/disk_files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>

#include "io/os/file_descriptor.h"
#include "io/os/replace_file.h"
#include "io/os/subprocess.h"

namespace scrim::io {
namespace {

namespace fs = std::filesystem;

bool IsWithin(const fs::path& inner, const fs::path& outer) {
  return std::ranges::mismatch(fs::canonical(inner), outer).in2 == outer.end();
}

/// Lists a folder recursively. Its maps go from a path as the user sees it, through symbolic links,
/// to the path that is listed. It throws, as std::filesystem does.
class FolderWalker {
 public:
  explicit FolderWalker(const fs::path& root) : root_(root) { links_[root] = root; }

  /// Links are followed last, so that a folder which is also reachable without one keeps that path.
  Strings Files() {
    while (!links_.empty()) {
      const auto link = links_.extract(links_.begin());
      Enter(link.key(), link.mapped());
    }
    Strings paths;
    for (const auto& [seen_as, path] : files_) paths.push_back(path);
    return paths;
  }

 private:
  void Enter(const fs::path& seen_as, const fs::path& folder) {
    if (!entered_.insert(fs::canonical(folder)).second) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const fs::path& path = entry.path();
      const fs::path name = path.filename();
      if (name.string().starts_with('.')) continue;
      std::error_code error;
      const bool is_folder = fs::is_directory(path, error);
      if (error == std::errc::too_many_symbolic_link_levels && !name.has_extension()) continue;
      if (error) throw fs::filesystem_error("", path, error);
      if (!is_folder) {
        files_[seen_as / name] = path;
      } else if (!entry.is_symlink()) {
        Enter(seen_as / name, path);
      } else if (const fs::path target = fs::canonical(path);
                 !IsWithin(folder, target) && !IsWithin(root_, target)) {
        links_[seen_as / name] = root_.is_absolute() ? target : fs::proximate(target);
      }
    }
  }

  fs::path root_;
  std::set<fs::path> entered_;
  StringMap links_;
  StringMap files_;
};

}  // namespace

Result<std::string> DiskFiles::Read(const std::string& path) {
  const FileDescriptor file(path == "-" ? dup(STDIN_FILENO)
                                        : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (file.get() < 0 || fstat(file.get(), &status) != 0)
    return Fail("cannot read {}: {}", path, ErrnoMessage());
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
    if (count < 0) return Fail("cannot read {}: {}", path, ErrnoMessage());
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
  const FileDescriptor file(
      open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0644));
  if (file.get() >= 0 && WriteAll(file.get(), content)) return {};
  return Fail("cannot write {}: {}", path, ErrnoMessage());
}

Result<void> DiskFiles::Remove(const std::string& path) {
  if (unlink(path.c_str()) == 0 || errno == ENOENT) return {};
  return Fail("cannot remove {}: {}", path, ErrnoMessage());
}

bool DiskFiles::IsFolder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::string DiskFiles::RealPath(const std::string& path) {
  std::error_code missing;
  const std::string real = fs::canonical(path, missing);
  return missing ? path : real;
}

Result<Strings> DiskFiles::List(const std::string& folder) {
  try {
    return FolderWalker(folder).Files();
  } catch (const fs::filesystem_error& error) {
    return Fail("cannot read {}: {}", error.path1().empty() ? folder : error.path1().string(),
                error.code().message());
  }
}

Result<std::string> DiskFiles::Kustomize(const std::string& folder) {
  const std::atomic<bool> cancelled = false;
  // Its errors quote the literals of Secrets.
  return RunCommand({.arguments = {"kubectl", "kustomize", RealPath(folder.empty() ? "." : folder)},
                     .discards_stderr = true},
                    5min, cancelled, kMaxFileBytes >> 20);
}

}  // namespace scrim::io
