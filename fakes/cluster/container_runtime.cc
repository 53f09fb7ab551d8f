#include "fakes/cluster/container_runtime.h"

namespace scrim::fakes {
namespace {

class IdleContainer final : public RunningContainer {
 public:
  IdleContainer(Runtime& runtime, Sandbox::OnExit on_exit)
      : runtime_(runtime), on_exit_(std::move(on_exit)) {}

  void Terminate() override {
    exit_ = runtime_.After(100ms, [on_exit = on_exit_] { on_exit(0); });
  }

 private:
  Runtime& runtime_;
  Sandbox::OnExit on_exit_;
  Timer exit_;
};

}  // namespace

std::unique_ptr<RunningContainer> RunIdly(Runtime& runtime, Sandbox::OnExit on_exit) {
  return std::make_unique<IdleContainer>(runtime, std::move(on_exit));
}

}  // namespace scrim::fakes
