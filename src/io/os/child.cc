#include "io/os/child.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace scrim::io {

Result<std::unique_ptr<Child>> Child::Start(const Command& command) {
  // A keeper stays in the group, and kills it when the pipe closes. That takes no code of ours, so
  // it also happens after a SIGKILL.
  Command kept = command;
  kept.arguments.insert(
      kept.arguments.begin(),
      {"/bin/sh", "-c", R"((trap "" TERM; read -r _ <&3; kill -KILL 0) & exec "$@" 3<&-)",
       "keeper"});
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return Fail("cannot run {}: {}", command.arguments[0], LastError());
  const Descriptor reading(ends[0]);
  const Result<int> pid = Spawn(std::move(kept), STDERR_FILENO, reading.get());
  if (pid) return std::unique_ptr<Child>(new Child(*pid, ends[1]));
  close(ends[1]);
  return tl::unexpected(pid.error());
}

Child::~Child() {
  kill(-pid_, SIGKILL);
  if (!exit_code_) waitpid(pid_, nullptr, 0);
}

void Child::Terminate() const { kill(-pid_, SIGTERM); }

std::optional<int> Child::ExitCode() {
  int status = 0;
  if (!exit_code_ && waitpid(pid_, &status, WNOHANG) == pid_)
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return exit_code_;
}

}  // namespace scrim::io
