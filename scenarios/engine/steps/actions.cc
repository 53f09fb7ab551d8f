#include "fakes/runtime/memory_files.h"
#include "model/game_server.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

StepFailure AsStepFailure(const Error& error) { return {error.message}; }

StepResult<> SendWrite(StepContext& context, const std::string& verb, const ObjectRef& ref,
                       kube::Request request, const std::optional<std::string>& rejected) {
  request.resource = ref.resource;
  ASSIGN_OR_RETURN(request.key, context.ResolveKey(ref).map_error(AsStepFailure));
  context.subjects = {{request.resource, request.key}};
  ASSIGN_OR_RETURN(const kube::Reply reply, context.CallApi(request));
  if (reply && request.verb != kube::Verb::kDelete) context.not_simulated.AddObject(*reply);
  return CheckWriteRejection(context, verb, request, reply, rejected);
}

}  // namespace

StepResult<> CheckRejection(const std::string& action, const Result<void>& action_result,
                            const std::optional<std::string>& rejected) {
  if (!rejected)
    return action_result ? StepResult<>()
                         : FailStep("{}: {}", action, action_result.error().message);
  if (action_result)
    return FailStep("{}: want a refusal with {}, but it succeeded", action, Quote(*rejected));
  if (action_result.error().message.find(*rejected) != std::string::npos) return {};
  return FailStep("{}: want a refusal with {}, have: {}", action, Quote(*rejected),
                  action_result.error().message);
}

StepResult<> CheckWriteRejection(StepContext& context, const std::string& verb,
                                 const kube::Request& request, const kube::Reply& reply,
                                 const std::optional<std::string>& rejected,
                                 const std::string& location) {
  StepResult<> checked =
      CheckRejection(verb + " " + DescribeObject(request.resource, request.key),
                     reply ? Result<void>() : Fail("{}", reply.error().message), rejected);
  if (checked) return {};
  // Kubernetes's refusal of a patch can quote the whole object.
  Json quoted = Json::array();
  if (request.verb != kube::Verb::kJsonPatch) quoted.push_back(request.body);
  for (const Json& operation : request.body.elements())
    quoted.push_back({{"value", operation["value"]}});
  for (const Json& stored :
       context.world().Read(request.resource, request.key).value_or(std::vector<Json>()))
    quoted.push_back(stored);
  const Redaction redaction =
      context.trace().RedactionFor().ForApiVersion(request.resource.ApiVersion());
  return tl::unexpected(
      StepFailure{.message = (location.empty() ? "" : location + ": ") +
                             redaction.RedactMessage(checked.error().message, quoted),
                  .names_its_cause = true});
}

StepResult<> RunStep(StepContext& context, const PatchStep& step) {
  return SendWrite(
      context, "patch", step.ref,
      {.verb = step.verb, .subresource = step.subresource, .body = step.body, .strict = true},
      step.rejected);
}

StepResult<> RunStep(StepContext& context, const DeleteStep& step) {
  return SendWrite(context, "delete", step.ref, {.verb = kube::Verb::kDelete}, std::nullopt);
}

StepResult<> RunStep(StepContext& context, const AdvanceStep& step) {
  return context.Wait(step.duration);
}

StepResult<> RunStep(StepContext& context, const LocalityStep& step) {
  locality::LocalityJob::Options options = step.options;
  ASSIGN_OR_RETURN(options.node, context.ExpandVariable(options.node).map_error(AsStepFailure));
  fakes::MemoryFiles files;
  bool done = false;
  Result<void> action_result;
  const locality::LocalityJob job(context.world().env(), context.world().api(), files, options,
                                  [&](const Result<void>& result) {
                                    done = true;
                                    action_result = result;
                                  });
  RETURN_IF_ERROR(context.WaitUntil([&done] { return done; }));
  RETURN_IF_ERROR(CheckRejection("scrim-locality", action_result, step.rejected));
  StringMap written;
  for (const auto& [path, content] : files.files())
    written[path.substr(options.folder.size() + 1)] = content;
  if (written == step.files) return {};
  return FailStep("scrim-locality: want the files {}, have {}", Dump(step.files), Dump(written));
}

}  // namespace scrim::scenarios
