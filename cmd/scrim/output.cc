#include "output.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "io/os/disk_files.h"
#include "io/os/replace_file.h"

namespace scrim::cmd {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kOwnerOnly = 0600;

bool IsOurReport(const std::string& path, Output::Kind kind) {
  std::string start(512, '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  const auto has = [&start](const char* text) { return start.find(text) != std::string::npos; };
  switch (kind) {
    case Output::Kind::kTrace:
      return start.starts_with(R"({"at_us":)") && has(R"(,"event":")");
    case Output::Kind::kJUnit:
      return start.starts_with("<?xml") && has("\n  <testsuite name=\"scrim\" tests=");
    case Output::Kind::kPage:
      return start.starts_with("<!doctype html>") &&
             has("'unsafe-inline'\">\n<title>Scrim</title>\n");
    default:
      return false;
  }
}

/// The last link may lead to a file that is not there yet.
fs::path PastLinks(fs::path path) {
  constexpr int kMostLinks = 40;  // As Linux.
  std::error_code ignored;
  for (int i = 0; i < kMostLinks && fs::is_symlink(path, ignored); ++i)
    path = path.parent_path() / fs::read_symlink(path, ignored);
  return path;
}

/// Such as `/dev/stdout`, or the file that the shell has opened as standard output.
std::optional<int> StandardStreamAt(const std::string& path) {
  if (path == "-") return STDOUT_FILENO;
  struct stat named {};
  struct stat stream {};
  for (const int number : {STDOUT_FILENO, STDERR_FILENO}) {
    if (stat(path.c_str(), &named) == 0 && fstat(number, &stream) == 0 &&
        named.st_dev == stream.st_dev && named.st_ino == stream.st_ino)
      return number;
  }
  return std::nullopt;
}

}  // namespace

Result<void> Output::Open(const std::string& path, Kind kind, bool redacted) {
  if (path.empty()) return {};
  path_ = path;
  kind_ = kind;
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error like any other.
  const mode_t mask = umask(0);
  umask(mask);
  struct stat found {};
  const bool exists = stat(path.c_str(), &found) == 0;
  if (path != "-" && !exists && errno != ENOENT) return CannotWrite();
  mode_ = !redacted ? kOwnerOnly : exists ? found.st_mode & 0777 : 0666 & ~mask;

  if (const std::optional<int> stream = StandardStreamAt(path)) {
    file_.emplace(dup(*stream));
  } else if (exists && !S_ISREG(found.st_mode)) {
    file_.emplace(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (kind == Kind::kRecording) {
    RETURN_IF_ERROR(CheckReplaceable());
    file_.emplace(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, mode_));
  } else {
    RETURN_IF_ERROR(CheckReplaceable());
    target_ = PastLinks(path);
    // The spool has no name, so a run that is killed leaves nothing behind.
    std::string spool = io::DraftBeside(target_);
    if (file_.emplace(mkostemp(spool.data(), O_CLOEXEC)).get() >= 0) unlink(spool.c_str());
  }
  if (file_->get() < 0 || fstat(file_->get(), &found) != 0) return CannotWrite();
  // A log that standard output is appended to is not ours to close.
  const bool is_new = S_ISREG(found.st_mode) && found.st_size == 0;
  if (!redacted && is_new && fchmod(file_->get(), kOwnerOnly) != 0) return CannotWrite();
  return {};
}

Result<void> Output::CheckReplaceable() const {
  std::error_code absent;
  const std::uintmax_t size = fs::file_size(path_, absent);
  if (absent) return {};
  if (access(path_.c_str(), W_OK) != 0) return CannotWrite();
  if (size == 0 || IsOurReport(path_, kind_)) return {};
  return Fail("{} exists, and would be overwritten; remove it, or name another file", path_);
}

Result<void> Output::Write(std::string_view text) {
  if (file_ && written_ && !io::WriteAll(file_->get(), Printable(text))) written_ = CannotWrite();
  return written_;
}

Result<void> Output::Commit() {
  if (!written_ || target_.empty()) return written_;
  RETURN_IF_ERROR(CheckReplaceable());  // The run may have taken hours.
  return io::ReplaceFile(target_, mode_, [this](int draft) {
    off_t offset = 0;
    ssize_t sent = 1;
    while (sent > 0) sent = sendfile(draft, file_->get(), &offset, 1 << 30);
    return sent == 0;
  });
}

tl::unexpected<Error> Output::CannotWrite() const {
  return Fail("cannot write {}: {}", path_, io::LastError());
}

Result<void> WriteEditable(const std::string& path, const std::string& text, bool redacted) {
  std::error_code absent;
  if (fs::is_regular_file(path, absent) && io::DiskFiles().Read(path) == Printable(text)) return {};
  Output output;
  RETURN_IF_ERROR(output.Open(path, Output::Kind::kEditable, redacted));
  output.Write(text);
  return output.Commit();
}

bool IsSameFile(const std::string& one, const std::string& other) {
  std::error_code ignored;
  const auto resolve = [&ignored](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(PastLinks(path), ignored), ignored);
  };
  return !one.empty() && !other.empty() && resolve(one) == resolve(other);
}

void AddNoRedact(Flags& flags, bool& no_redact) {
  flags.AddSwitch("--no-redact",
                  "Keep the values that may be secret; only you can then read the files",
                  no_redact);
}

}  // namespace scrim::cmd
