#pragma once

#include <optional>
#include <string>

#include "base/flags.h"
#include "base/result.h"
#include "io/os/file_descriptor.h"

namespace scrim::cmd {

/// An output file that a flag names; `-` is standard output. It is opened before the work, so that
/// a bad path fails early, and it appears complete or not at all. With an empty path every call
/// does nothing.
class OutputFile {
 public:
  /// An existing file is replaced only if it is a trace, results or a report that Scrim wrote.
  enum class FileType {
    kTrace,
    kResults,
    kJUnit,
    kHtmlReport,
    kEditable,
    kRecording,  // Written in place, so that a kill loses no more than a line.
  };

  /// Only its owner may read a file that is not `redacted`.
  Result<void> Open(const std::string& path, FileType type, bool redacted);

  /// Appends Printable(text). After a failure it writes no more, and Commit fails too.
  Result<void> Write(std::string_view text);

  /// Makes the complete file appear at its path.
  Result<void> Commit();

 private:
  Result<void> CheckReplaceable() const;
  tl::unexpected<Error> CannotWrite() const;

  std::string path_;
  FileType type_ = FileType::kEditable;
  mode_t mode_ = 0;
  std::optional<io::FileDescriptor> file_;
  std::string target_;  // With symlinks followed. Empty unless `file_` is a temporary file.
  Result<void> write_result_;
};

/// Writes a file of FileType::kEditable, unless it already holds exactly this text.
Result<void> WriteEditableFile(const std::string& path, const std::string& text, bool redacted);

/// Whether two flags name one file, which need not exist.
bool IsSameFile(const std::string& one, const std::string& other);

void AddNoRedactFlag(Flags& flags, bool& no_redact);

}  // namespace scrim::cmd
