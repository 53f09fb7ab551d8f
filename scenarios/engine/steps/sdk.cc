#include "model/game_server.h"
#include "scenarios/engine/match.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

/// As an SDK does, it waits for the sidecar to listen.
Attempt<http::Response> ReachSidecar(Stage& stage, const kube::Key& key,
                                     const http::Request& request) {
  World& world = stage.world();
  const std::string subject = Describe(model::kGameServers, key);
  const Duration patience = stage.trying ? 1s : 1min;
  for (const Time deadline = world.loop().Now() + patience; world.loop().Now() < deadline;) {
    const auto found = world.Read(model::kGameServers, key);
    if (!found) return Failed("{}", found.error().message);
    if (found->empty()) return Failed("{} does not exist", subject);
    const auto server =
        Decode(*found->front(), model::ReadGameServer).value_or(model::GameServer());
    if (fakes::PodWorker* pod = world.kubelet().WorkerOf(key)) {
      if (auto response = pod->sandbox().Send(server.spec.sdk_server.http_port, request))
        return std::move(*response);
    }
    RETURN_IF_ERROR(stage.Wait(100ms));
  }
  return Failed("{} had no sidecar that listens, for {}", subject, FormatDuration(patience));
}

}  // namespace

Attempt<> Perform(Stage& stage, const CallSdk& step) {
  const Result<kube::Key> key = stage.KeyOf(step.server);
  if (!key) return Failed("{}", key.error().message);
  ASSIGN_OR_RETURN(const http::Response response, ReachSidecar(stage, *key, step.request));
  const Json reply = ParseJson(response.feed ? response.feed->Next().value_or("") : response.body)
                         .value_or(Json());
  const std::string action =
      fmt::format("{} on {}", step.call, Describe(model::kGameServers, *key));
  RETURN_IF_ERROR(Judge(
      action, response.status == 200 ? Result<void>() : Fail("{}", StringAt(reply, {"message"})),
      step.rejected));
  if (const auto mismatch = Mismatch(step.has, reply))
    return Failed("{}: the reply's {}", action, *mismatch);
  return {};
}

}  // namespace scrim::scenarios
