#include "fakes/game/game.h"

namespace scrim::fakes {

Game::Game(Runtime& runtime, FakePorts& ports, const Container& container, const GameScript& script,
           Task on_ready, Sandbox::OnExit on_exit)
    : runtime_(runtime),
      ports_(ports),
      sdk_port_(static_cast<int>(
          ParseInt(ValueOf(container.environment, "AGONES_SDK_GRPC_PORT")).value_or(9357))),
      silent_from_(script.silent_after ? runtime.Now() + *script.silent_after : Time::max()),
      on_ready_(std::move(on_ready)),
      on_exit_(std::move(on_exit)) {
  if (!script.never_ready) CallReadyIn(script.ready_after.value_or(runtime.Between(500ms, 3s)));
  if (script.exit_after) ExitIn(*script.exit_after, script.exit_code);
  Ping();
}

void Game::Terminate() {
  constexpr int kTerminated = 143;
  ready_ = {};
  ExitIn(1s, kTerminated);
}

bool Game::Call(const char* method) {
  rpc::Handler* sidecar = ports_.Grpc(sdk_port_);
  return sidecar != nullptr && rpc::AskAtOnce(*sidecar, method, "").has_value();
}

// An SDK waits for its sidecar to listen.
void Game::CallReadyIn(Duration delay) {
  ready_ = runtime_.After(
      delay, [this] { Call("/agones.dev.sdk.SDK/Ready") ? on_ready_() : CallReadyIn(250ms); });
}

void Game::Ping() {
  if (runtime_.Now() >= silent_from_) return;
  ping_ = runtime_.After(Call("/agones.dev.sdk.SDK/Health") ? 2000ms : 250ms, [this] { Ping(); });
}

void Game::ExitIn(Duration delay, int code) {
  exit_ = runtime_.After(delay, [on_exit = on_exit_, code] { on_exit(code); });
}

}  // namespace scrim::fakes
