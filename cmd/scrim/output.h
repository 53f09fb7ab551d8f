#pragma once

#include <optional>
#include <string>

#include "base/flags.h"
#include "base/result.h"
#include "io/os/descriptor.h"

namespace scrim::cmd {

/// A file that a flag names; `-` is standard output. It is opened before the work, so that a bad
/// path wastes none, and appears whole or not at all. With an empty path every call does nothing.
class Output {
 public:
  /// Of the first three, a file that Scrim wrote is replaced. No other file is.
  enum class Kind {
    kTrace,
    kJUnit,
    kPage,
    kEditable,
    kRecording,  // It is written in place, so that a kill loses no more than a line.
  };

  /// Only its owner may read a file that is not `redacted`.
  Result<void> Open(const std::string& path, Kind kind, bool redacted);

  /// Adds text, as Printable makes it. After a failure it writes no more, and Commit fails too.
  Result<void> Write(std::string_view text);

  /// Puts the file in its place.
  Result<void> Commit();

 private:
  Result<void> CheckReplaceable() const;
  tl::unexpected<Error> CannotWrite() const;

  std::string path_;
  Kind kind_ = Kind::kEditable;
  mode_t mode_ = 0;
  std::optional<io::Descriptor> file_;
  std::string target_;  // Past any links. Empty if `file_` is the output itself, and not a spool.
  Result<void> written_;
};

/// Writes a file of Kind::kEditable, unless it holds this very text already.
Result<void> WriteEditable(const std::string& path, const std::string& text, bool redacted);

/// Whether two flags name one file, which need not exist.
bool IsSameFile(const std::string& one, const std::string& other);

void AddNoRedact(Flags& flags, bool& no_redact);

}  // namespace scrim::cmd
