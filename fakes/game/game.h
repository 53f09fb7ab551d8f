#pragma once

#include <optional>
#include <string>

#include "fakes/cluster/container_runtime.h"
#include "fakes/runtime/fake_ports.h"

namespace scrim::fakes {

/// How the games of one image behave. Times count from the start of the process.
struct GameScript {
  std::optional<Duration> ready_after;  // With none, a random time of up to 3s.
  bool never_ready = false;
  std::optional<Duration> silent_after;
  std::optional<Duration> exit_after;
  int exit_code = 0;
};

/// A game that calls Ready, and pings every 2s, over gRPC. A second after SIGTERM it exits, with no
/// last words.
class Game final : public RunningContainer {
 public:
  /// `on_ready` runs when its call of Ready is acknowledged.
  Game(Runtime& runtime, FakePorts& ports, const Container& container, const GameScript& script,
       Task on_ready, Sandbox::OnExit on_exit);

  void Terminate() override;

 private:
  bool Call(const char* method);
  void CallReadyIn(Duration delay);
  void Ping();
  void ExitIn(Duration delay, int code);

  Runtime& runtime_;
  FakePorts& ports_;
  int sdk_port_;
  Time silent_from_;
  Task on_ready_;
  Sandbox::OnExit on_exit_;
  Timer ready_;
  Timer ping_;
  Timer exit_;
};

}  // namespace scrim::fakes
