#include "model/game_server.h"
#include "scenarios/engine/match.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

/// Nothing if the sidecar does not listen, or ends before it has answered.
Attempt<std::optional<http::Response>> CallOnce(Stage& stage, fakes::Sandbox& pod, int port,
                                                const http::Request& request) {
  struct Call {
    bool over = false;
    std::optional<http::Response> response;
  };
  const auto call = std::make_shared<Call>();
  pod.Call(port, request, [call](std::optional<http::Response> response) {
    *call = {true, std::move(response)};
  });
  if (call->over) return call->response;
  const Duration patience = stage.trying ? 1s : 10min;
  RETURN_IF_ERROR(
      stage.WaitUntil([&call] { return call->over; }, stage.world().loop().Now() + patience));
  if (call->over) return call->response;
  return Failed(
      "{} had no answer for {}; Allocate and Reserve are answered once the Kubernetes API has "
      "stored them",
      request.path, FormatDuration(patience));
}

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
      ASSIGN_OR_RETURN(auto response,
                       CallOnce(stage, pod->sandbox(), server.spec.sdk_server.http_port, request));
      if (response) return std::move(*response);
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
  if (const auto mismatch =
          Mismatch(step.has, reply, stage.trace().RedactionOf(Redaction::Subject::kSdkReply)))
    return Failed("{}: the reply's {}", action, *mismatch);
  return {};
}

}  // namespace scrim::scenarios
