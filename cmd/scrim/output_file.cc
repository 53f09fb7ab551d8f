#include "output_file.h"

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

bool IsScrimReport(const std::string& path, OutputFile::FileType type) {
  std::string start(512, '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  const auto has = [&start](const char* text) { return start.find(text) != std::string::npos; };
  switch (type) {
    case OutputFile::FileType::kTrace:
      return start.starts_with(R"({"at_us":)") && has(R"(,"event":")");
    case OutputFile::FileType::kResults:
      return start.starts_with(R"({"complete":)") && has(R"(,"idleServerHours":)");
    case OutputFile::FileType::kJUnit:
      return start.starts_with("<?xml") && has("\n  <testsuite name=\"scrim\" tests=");
    case OutputFile::FileType::kHtmlReport:
      return start.starts_with("<!doctype html>") &&
             has("'unsafe-inline'\">\n<title>Scrim</title>\n");
    default:
      return false;
  }
}

/// The last link may point to a file that does not exist yet.
fs::path FollowSymlinks(fs::path path) {
  constexpr int kMaxSymlinks = 40;  // Linux's limit.
  std::error_code ignored;
  for (int i = 0; i < kMaxSymlinks && fs::is_symlink(path, ignored); ++i)
    path = path.parent_path() / fs::read_symlink(path, ignored);
  return path;
}

/// The descriptor of stdout or stderr, if `path` names it: `/dev/stdout`, for example, or the file
/// that the shell has redirected it to.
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

Result<void> OutputFile::Open(const std::string& path, FileType type, bool redacted) {
  if (path.empty()) return {};
  path_ = path;
  type_ = type;
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error like any other.
  const mode_t mask = umask(0);
  umask(mask);
  struct stat found {};
  const bool exists = stat(path.c_str(), &found) == 0;
  if (path != "-" && !exists && errno != ENOENT) return CannotWrite();
  if (!redacted) {
    mode_ = kOwnerOnly;
  } else {
    mode_ = exists ? found.st_mode & 0777 : 0666 & ~mask;
  }

  if (const std::optional<int> stream = StandardStreamAt(path)) {
    file_.emplace(dup(*stream));
  } else if (exists && !S_ISREG(found.st_mode)) {
    file_.emplace(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (type == FileType::kRecording) {
    RETURN_IF_ERROR(CheckReplaceable());
    file_.emplace(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, mode_));
  } else {
    RETURN_IF_ERROR(CheckReplaceable());
    target_ = FollowSymlinks(path);
    // The temporary file is unlinked at once, so a run that is killed leaves nothing behind.
    std::string temporary = io::TempFileTemplateBeside(target_);
    file_.emplace(mkostemp(temporary.data(), O_CLOEXEC));
    if (file_->get() >= 0) unlink(temporary.c_str());
  }
  if (file_->get() < 0 || fstat(file_->get(), &found) != 0) return CannotWrite();
  // Keep the permissions of an existing log that standard output is appended to.
  const bool is_new = S_ISREG(found.st_mode) && found.st_size == 0;
  if (!redacted && is_new && fchmod(file_->get(), kOwnerOnly) != 0) return CannotWrite();
  return {};
}

Result<void> OutputFile::CheckReplaceable() const {
  std::error_code absent;
  const std::uintmax_t size = fs::file_size(path_, absent);
  if (absent) return {};
  if (access(path_.c_str(), W_OK) != 0) return CannotWrite();
  if (size == 0 || IsScrimReport(path_, type_)) return {};
  return Fail("{} exists, and would be overwritten; remove it, or name another file", path_);
}

Result<void> OutputFile::Write(std::string_view text) {
  if (file_ && write_result_ && !io::WriteAll(file_->get(), Printable(text)))
    write_result_ = CannotWrite();
  return write_result_;
}

Result<void> OutputFile::Commit() {
  if (!write_result_ || target_.empty()) return write_result_;
  RETURN_IF_ERROR(CheckReplaceable());  // Again, since Open may have been hours ago.
  return io::ReplaceFile(target_, mode_, [this](int draft) {
    off_t offset = 0;
    ssize_t sent = 1;
    while (sent > 0) sent = sendfile(draft, file_->get(), &offset, 1 << 30);
    return sent == 0;
  });
}

tl::unexpected<Error> OutputFile::CannotWrite() const {
  return Fail("cannot write {}: {}", path_, io::ErrnoMessage());
}

Result<void> WriteEditableFile(const std::string& path, const std::string& text, bool redacted) {
  std::error_code absent;
  if (fs::is_regular_file(path, absent) && io::DiskFiles().Read(path) == Printable(text)) return {};
  OutputFile output;
  RETURN_IF_ERROR(output.Open(path, OutputFile::FileType::kEditable, redacted));
  output.Write(text);
  return output.Commit();
}

bool IsSameFile(const std::string& one, const std::string& other) {
  std::error_code ignored;
  const auto resolve = [&ignored](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(FollowSymlinks(path), ignored), ignored);
  };
  return !one.empty() && !other.empty() && resolve(one) == resolve(other);
}

void AddNoRedactFlag(Flags& flags, bool& no_redact) {
  flags.AddSwitch("--no-redact",
                  "Keep the values that may be secret; only you can then read the files",
                  no_redact);
}

}  // namespace scrim::cmd
