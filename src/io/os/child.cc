#include "io/os/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace scrim::io {

// Two pipes tie the group to us. A keeper in it reads the first, and kills it when that closes,
// which also happens after a SIGKILL of ours. All its other members hold the second open.
Result<std::unique_ptr<Child>> Child::Start(const Command& command) {
  std::array<int, 2> lifeline{-1, -1};
  std::array<int, 2> pulse{-1, -1};
  const bool piped = pipe2(lifeline.data(), O_CLOEXEC) == 0 && pipe2(pulse.data(), O_CLOEXEC) == 0;
  std::unique_ptr<Child> child(new Child(lifeline[1], pulse[0]));
  const Descriptor keepers_end(lifeline[0]);
  const Descriptor members_end(pulse[1]);
  if (!piped) return Fail("cannot run {}: {}", command.arguments[0], LastError());

  Command kept = command;
  kept.arguments.insert(
      kept.arguments.begin(),
      {"/bin/sh", "-c", R"((trap "" TERM; read -r _ <&3; kill -KILL 0) 4>&- & exec "$@" 3<&-)",
       "keeper"});
  ASSIGN_OR_RETURN(child->pid_,
                   Spawn(std::move(kept), STDERR_FILENO, {keepers_end.get(), members_end.get()}));
  return child;
}

Child::~Child() {
  if (pid_ == 0) return;
  kill(-pid_, SIGKILL);
  if (!exit_code_) waitpid(pid_, nullptr, 0);
}

void Child::Terminate() {
  terminating_ = true;
  kill(-pid_, SIGTERM);
}

std::optional<int> Child::ExitCode() {
  int status = 0;
  if (!exit_code_ && waitpid(pid_, &status, WNOHANG) == pid_)
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  pollfd closed{.fd = pulse_.get()};
  return terminating_ && poll(&closed, 1, 0) == 0 ? std::nullopt : exit_code_;
}

}  // namespace scrim::io
