#include "io/os/child.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace scrim::io {

Result<std::unique_ptr<Child>> Child::Start(const Command& command) {
  ASSIGN_OR_RETURN(const int pid, Spawn(command, STDERR_FILENO));
  return std::unique_ptr<Child>(new Child(pid));
}

Child::~Child() {
  if (exit_code_) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Child::Terminate() const {
  if (!exit_code_) kill(pid_, SIGTERM);
}

std::optional<int> Child::ExitCode() {
  int status = 0;
  if (!exit_code_ && waitpid(pid_, &status, WNOHANG) == pid_)
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return exit_code_;
}

}  // namespace scrim::io
