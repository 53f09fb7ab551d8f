#pragma once

#include <map>
#include <string>

#include "base/signal.h"
#include "fakes/game/game.h"
#include "kube/api.h"
#include "scenarios/engine/invariants/sdk_call.h"
#include "scenarios/engine/trace.h"

namespace scrim::scenarios {

/// By image.
using GameScripts = std::map<std::string, fakes::GameScript>;

/// Runs the production sidecar, from the arguments and variables in the Pod's spec, beside a
/// scripted game.
class SimulatedContainers final : public fakes::ContainerRuntime {
 public:
  /// `api` is what the sidecars reach. The arguments outlive this.
  SimulatedContainers(Runtime& runtime, const GameScripts& scripts, Trace& trace,
                      std::function<kube::Api&()> api)
      : runtime_(runtime), scripts_(scripts), trace_(trace), api_(std::move(api)) {}

  /// The game of this restored server is past its call of Ready, and will not make it again.
  void MarkAsReady(const kube::Key& server) { were_ready_.insert(server); }

  /// Runs when a game's call is acknowledged, and before that if it is not answered at once.
  Handle OnSdkCall(std::function<void(const SdkCall&)> observer) {
    return sdk_calls_.Subscribe(std::move(observer));
  }

  std::unique_ptr<fakes::Sandbox> MakeSandbox(const fakes::RunnablePod& pod) override;

 private:
  class SimulatedPod;

  Runtime& runtime_;
  const GameScripts& scripts_;
  Trace& trace_;
  std::function<kube::Api&()> api_;
  std::set<kube::Key> were_ready_;
  Signal<const SdkCall&> sdk_calls_;
};

}  // namespace scrim::scenarios
