#include "io/os/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "io/os/file_descriptor.h"

namespace scrim::io {
namespace {

std::vector<char*> PointersTo(Strings& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Result<int> Spawn(ProcessCommand command, int output, const std::vector<int>& inherited_fds) {
  Strings environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!command.environment.contains(Split(*entry, '=')[0])) environment.emplace_back(*entry);
  }
  for (const auto& [name, value] : command.environment)
    environment.push_back(fmt::format("{}={}", name, value));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (command.discards_stderr)
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  int last = STDERR_FILENO;
  for (const int descriptor : inherited_fds)
    posix_spawn_file_actions_adddup2(&actions, descriptor, ++last);
  if (!inherited_fds.empty()) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  // A process that the command leaves running would otherwise keep our listening ports open.
  posix_spawn_file_actions_addclosefrom_np(&actions, last + 1);
  pid_t child = 0;
  errno = posix_spawnp(&child, command.arguments[0].c_str(), &actions, &attributes,
                       PointersTo(command.arguments).data(), PointersTo(environment).data());
  const std::string cause = errno == 0 ? "" : ErrnoMessage();
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (!cause.empty()) return Fail("cannot run {}: {}", command.arguments[0], cause);
  return child;
}

Result<std::string> RunCommand(const ProcessCommand& command, Duration timeout,
                               const std::atomic<bool>& cancelled, std::size_t max_mib) {
  const std::string& program = command.arguments[0];
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return Fail("cannot run {}: {}", program, ErrnoMessage());
  const FileDescriptor reading(ends[0]);
  const FileDescriptor writing(ends[1]);
  ASSIGN_OR_RETURN(const pid_t child, Spawn(command, writing.get()));

  std::string output;
  int status = 0;
  bool exited = false;
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  // Read until the command exits, not until the pipe closes, since a grandchild may hold it open.
  while (!cancelled && output.size() <= max_mib << 20 &&
         std::chrono::steady_clock::now() < deadline) {
    pollfd waiting{.fd = reading.get(), .events = POLLIN};
    const int timeout_ms = exited ? 0 : 10;
    if (poll(&waiting, 1, timeout_ms) > 0) {
      std::array<char, 4096> buffer{};
      output.append(buffer.data(),
                    std::max<ssize_t>(read(reading.get(), buffer.data(), buffer.size()), 0));
    } else if (!exited) {
      exited = waitpid(child, &status, WNOHANG) == child;
    } else if (WIFEXITED(status) && WEXITSTATUS(status) == 0) {
      return output;
    } else {
      return Fail("{} failed with status {}", program,
                  WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    }
  }
  if (!exited) {
    kill(child, SIGKILL);
    waitpid(child, &status, 0);
  }
  return Fail("{} did not finish within {} and {} MiB of output", program, FormatDuration(timeout),
              max_mib);
}

}  // namespace scrim::io
