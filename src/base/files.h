#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/handle.h"
#include "base/result.h"
#include "base/text.h"

namespace scrim::inline base {

inline constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;

/// The file system. Every error names the path.
class Files : NonCopyable {
 public:
  virtual ~Files() = default;

  /// The whole file; `-` is standard input. Fails past kMaxFileBytes.
  virtual Result<std::string> Read(const std::string& path) = 0;

  /// Replaces the file, with mode 0644: a reader sees the old content or the new, never a part.
  /// The folder must exist.
  virtual Result<void> Write(const std::string& path, std::string_view content) = 0;

  /// Adds to the end of a file, which it makes if need be. That outlasts the process, though not
  /// the machine.
  virtual Result<void> Append(const std::string& path, std::string_view content) = 0;

  /// A file that is not there counts as removed.
  virtual Result<void> Remove(const std::string& path) = 0;

  virtual bool IsFolder(const std::string& path) = 0;

  /// The same for all paths of one file, whatever links they pass.
  virtual std::string RealPath(const std::string& path) { return path; }

  /// The paths of the files in a folder and below it, sorted, without those whose name or whose
  /// folder's name starts with a dot. A linked folder is listed once, where its link sorts. Its
  /// files get their real path, so that `..` in them is resolved from there. A link to a folder
  /// above is a loop, and skipped.
  virtual Result<Strings> List(const std::string& folder) = 0;

  /// What `kubectl kustomize` prints for the folder.
  virtual Result<std::string> Kustomize(const std::string& /*folder*/) {
    return Fail("there is no kubectl");
  }
};

/// `path` as seen from `folder`, without `.` and needless `..`. An absolute path stays as it is.
std::string ResolvePath(std::string_view folder, std::string_view path);

std::string FolderOf(std::string_view path);

/// Whether the file has one of the names that kustomize looks for.
bool IsKustomization(const std::string& path);

/// The YAML and JSON files in and below a folder, but for kustomize's; for anything else, the path.
Result<Strings> ListDocuments(Files& files, const std::string& path);

}  // namespace scrim::inline base
