#include "fakes/runtime/memory_files.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

Failure AsFailure(const Error& error) { return {error.message}; }
Failure AsMistake(const Error& error) { return {.message = error.message, .mistake = true}; }

Attempt<> Write(Stage& stage, const std::string& verb, const Ref& ref, kube::Request request,
                const std::optional<std::string>& rejected) {
  request.resource = ref.resource;
  ASSIGN_OR_RETURN(request.key, stage.KeyOf(ref).map_error(AsFailure));
  ASSIGN_OR_RETURN(const kube::Reply reply, stage.Call(request));
  return JudgeWrite(stage, verb, request, reply, rejected);
}

}  // namespace

std::string Describe(const kube::Resource& resource, const kube::Key& key) {
  std::string text = Lowercase(resource.kind);
  if (!key.name.empty()) text += "/" + key.name;
  return key.ns.empty() || key.ns == "default" ? text : text + " in " + key.ns;
}

Attempt<> Judge(const std::string& action, const Result<void>& outcome,
                const std::optional<std::string>& rejected) {
  if (!rejected) return outcome ? Attempt<>() : Failed("{}: {}", action, outcome.error().message);
  if (outcome)
    return Failed("{}: want a refusal with {}, but it succeeded", action, Quote(*rejected));
  if (outcome.error().message.find(*rejected) != std::string::npos) return {};
  return Failed("{}: want a refusal with {}, have: {}", action, Quote(*rejected),
                outcome.error().message);
}

Attempt<> JudgeWrite(Stage& stage, const std::string& verb, const kube::Request& request,
                     const kube::Reply& reply, const std::optional<std::string>& rejected) {
  Attempt<> judged = Judge(verb + " " + Describe(request.resource, request.key),
                           reply ? Result<void>() : Fail("{}", reply.error().message), rejected);
  if (judged) return {};
  // Kubernetes's refusal of a patch can quote the whole object.
  Json quoted = Json::array({request.body});
  for (const kube::ObjectPtr& stored :
       stage.world().Read(request.resource, request.key).value_or(std::vector<kube::ObjectPtr>()))
    quoted.push_back(*stored);
  return Failed("{}", stage.trace()
                          .RedactionOf()
                          .OfVersion(request.resource.ApiVersion())
                          .Scrub(judged.error().message, quoted));
}

Attempt<> Perform(Stage& stage, const Patch& step) {
  return Write(
      stage, "patch", step.ref,
      {.verb = kube::Verb::kMergePatch, .subresource = step.subresource, .body = step.merge},
      step.rejected);
}

Attempt<> Perform(Stage& stage, const Delete& step) {
  return Write(stage, "delete", step.ref, {.verb = kube::Verb::kDelete}, std::nullopt);
}

Attempt<> Perform(Stage& stage, const Advance& step) { return stage.Wait(step.span); }

Attempt<> Perform(Stage& stage, const Fault& step) {
  Fault fault = step;
  ASSIGN_OR_RETURN(fault.target, stage.Expand(step.target).map_error(AsMistake));
  if (step.server) {
    ASSIGN_OR_RETURN(const kube::Key key, stage.KeyOf(*step.server).map_error(AsMistake));
    fault.server = {step.server->resource, key.name, key.ns};
  }
  return stage.world().Inject(fault).map_error(AsMistake);
}

Attempt<> Perform(Stage& stage, const RunLocality& step) {
  locality::LocalityJob::Options options = step.options;
  ASSIGN_OR_RETURN(options.node, stage.Expand(options.node).map_error(AsFailure));
  fakes::MemoryFiles files;
  bool done = false;
  Result<void> outcome;
  const locality::LocalityJob job(stage.world().env(), stage.world().api(), files, options,
                                  [&](const Result<void>& result) {
                                    done = true;
                                    outcome = result;
                                  });
  RETURN_IF_ERROR(stage.WaitUntil([&done] { return done; }));
  RETURN_IF_ERROR(Judge("scrim-locality", outcome, step.rejected));
  StringMap written;
  for (const auto& [path, content] : files.files())
    written[path.substr(options.folder.size() + 1)] = content;
  if (written == step.files) return {};
  return Failed("scrim-locality: want the files {}, have {}", Dump(step.files), Dump(written));
}

}  // namespace scrim::scenarios
