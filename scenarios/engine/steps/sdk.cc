#include "model/game_server.h"
#include "scenarios/engine/json_pattern.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

/// Nothing if the sidecar does not listen, or ends before it has answered.
StepResult<std::optional<http::Response>> CallSidecarOnce(StepContext& context, fakes::Sandbox& pod,
                                                          int port, const http::Request& request) {
  Future<std::optional<http::Response>> call = pod.Send(port, request);
  std::optional<std::optional<http::Response>> answer = call.TakeIfReady();
  if (answer) return *answer;
  EventLoop& loop = context.world().loop();
  const Handle waiting =
      std::move(call).Await(loop, [&answer](auto given) { answer.emplace(std::move(given)); });
  const Duration timeout = context.has_try ? 1s : 10min;
  RETURN_IF_ERROR(
      context.WaitUntil([&answer] { return answer.has_value(); }, loop.Now() + timeout));
  if (answer) return *answer;
  return FailStep(
      "{} had no answer for {}; Allocate and Reserve are answered once the Kubernetes API has "
      "stored them",
      request.path, FormatDuration(timeout));
}

/// Waits for the sidecar to listen, as an SDK does.
StepResult<http::Response> CallSidecar(StepContext& context, const kube::Key& key,
                                       const http::Request& request) {
  World& world = context.world();
  const std::string subject = DescribeObject(model::kGameServers, key);
  const Duration timeout = context.has_try ? 1s : 1min;
  for (const Time deadline = world.loop().Now() + timeout; world.loop().Now() < deadline;) {
    const auto found = world.Read(model::kGameServers, key);
    if (!found) return FailStep("{}", found.error().message);
    if (found->empty()) return FailStep("{} does not exist", subject);
    const auto server = DecodeOrDefault(found->front(), model::ReadGameServer);
    if (fakes::PodWorker* pod = world.kubelet().GameWorkerOf(key)) {
      ASSIGN_OR_RETURN(auto response, CallSidecarOnce(context, pod->sandbox(),
                                                      server.spec.sdk_server.http_port, request));
      if (response) return std::move(*response);
    }
    RETURN_IF_ERROR(context.Wait(100ms));
  }
  return FailStep("{} had no sidecar that listens, for {}", subject, FormatDuration(timeout));
}

}  // namespace

StepResult<> RunStep(StepContext& context, const SdkStep& step) {
  const Result<kube::Key> key = context.ResolveKey(step.server);
  if (!key) return FailStep("{}", key.error().message);
  context.subjects = {{model::kGameServers, *key}};
  const Result<Json> has = context.ExpandVariablesIn(step.has);
  if (!has) return FailStep("{}", has.error().message);
  ASSIGN_OR_RETURN(const http::Response response, CallSidecar(context, *key, step.request));
  const Json reply =
      ParseJson(response.stream ? response.stream->Next().value_or("") : response.body)
          .value_or(Json());
  const std::string action =
      fmt::format("{} on {}", step.call, DescribeObject(model::kGameServers, *key));
  RETURN_IF_ERROR(CheckRejection(
      action, response.status == 200 ? Result<void>() : Fail("{}", StringAt(reply, {"message"})),
      step.rejected));
  if (const auto mismatch =
          FirstMismatch(*has, reply, context.RedactionForChecks(Redaction::Subject::kSdkReply)))
    return FailStep("{}: the reply's {}", action, *mismatch);
  return {};
}

}  // namespace scrim::scenarios
