#include "kube/meta.h"
#include "kube/patch.h"
#include "model/definitions.h"
#include "model/fleet.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

using kube::Reply;
using kube::Status;
using kube::Verb;

/// The object with a copy of itself, by which the next apply tells which fields to drop.
Json WithLastApplied(Json object) {
  object["metadata"].erase("resourceVersion");
  Json& annotations = object["metadata"]["annotations"];
  if (annotations.is_null()) annotations = Json::object();
  if (!annotations.is_object()) return object;
  annotations.erase(kube::kLastAppliedAnnotation);
  annotations[kube::kLastAppliedAnnotation] = Dump(object);
  return object;
}

Strings UnknownPodFields(const Manifest& manifest) {
  if (!manifest.resource.group.ends_with(model::kGameServers.group)) return {};
  Json server = manifest.resource.plural == model::kGameServers.plural
                    ? manifest.object
                    : At(manifest.object, {"spec", "template"});
  return model::DropUnknownPodFields(server);
}

Attempt<Reply> CreateOrUpdate(Stage& stage, const Manifest& manifest) {
  // As kubectl does. The API would drop them, and the Pod would run without its `resources`.
  if (const Strings unknown = UnknownPodFields(manifest); !unknown.empty())
    return Reply(tl::unexpected(Status{Status::kBadRequest, "BadRequest",
                                       "unknown field in the Pod template: " + Join(unknown)}));
  const kube::Key key = kube::KeyOf(manifest.object);
  const Json wanted = WithLastApplied(manifest.object);
  const kube::Request create{
      .verb = Verb::kCreate, .resource = manifest.resource, .key = {.ns = key.ns}, .body = wanted};
  ASSIGN_OR_RETURN(const auto known,
                   stage.world().Read(manifest.resource, key).map_error([](const Error& error) {
                     return Failure{error.message};
                   }));
  if (key.name.empty() || known.empty()) {
    ASSIGN_OR_RETURN(Reply created, stage.Call(create));
    if (!kube::Failed(created, Status::kConflict) || key.name.empty()) return created;
  }
  ASSIGN_OR_RETURN(Reply live, stage.Call({.resource = manifest.resource, .key = key}));
  if (kube::Failed(live, Status::kNotFound)) return stage.Call(create);
  if (!live) return live;
  const Json last =
      ParseJson(StringAt(*live, {"metadata", "annotations", kube::kLastAppliedAnnotation}))
          .value_or(Json());
  // A scenario's Node stands for its kubelet too, so its status counts.
  if (manifest.resource.Is(kube::kNodes) && wanted.contains("status")) {
    ASSIGN_OR_RETURN(
        Reply status,
        stage.Call({Verb::kMergePatch,
                    manifest.resource,
                    key,
                    "status",
                    {{"status", kube::ThreeWayPatch(At(last, {"status"}), wanted["status"])}}}));
    if (!status) return status;
  }
  return stage.Call({.verb = Verb::kMergePatch,
                     .resource = manifest.resource,
                     .key = key,
                     .body = kube::ThreeWayPatch(last, wanted)});
}

Attempt<> MakeNamespaces(Stage& stage, const Apply& step) {
  std::set<std::string> names;
  for (const Manifest& manifest : step.manifests) names.insert(kube::KeyOf(manifest.object).ns);
  names.erase("");
  for (const std::string& name : names) {
    const auto known = stage.world().Read(kube::kNamespaces, {.name = name});
    if (known && !known->empty()) continue;
    // If this is refused, so is the object, and with the better message.
    RETURN_IF_ERROR(stage.Call({.verb = Verb::kCreate,
                                .resource = kube::kNamespaces,
                                .body = kube::NewObject(kube::kNamespaces, {.name = name})}));
  }
  return {};
}

}  // namespace

Attempt<> Perform(Stage& stage, const Apply& step) {
  RETURN_IF_ERROR(MakeNamespaces(stage, step));
  // All are admitted before time passes, so that the cluster never acts on half of a dump.
  const std::vector<const Manifest*> to_write = stage.world().Admit(step.manifests);
  kube::Key last = kube::KeyOf(step.manifests.empty() ? Json() : step.manifests.back().object);
  bool refused = false;
  for (const Manifest* manifest : to_write) {
    ASSIGN_OR_RETURN(const Reply reply, CreateOrUpdate(stage, *manifest));
    if (reply) {
      last = kube::KeyOf(*reply);
      continue;
    }
    refused = true;
    const kube::Request request{.resource = manifest->resource,
                                .key = kube::KeyOf(manifest->object),
                                .body = manifest->object};
    RETURN_IF_ERROR(JudgeWrite(stage, "apply", request, reply, step.rejected));
  }
  if (!step.as.empty()) stage.Bind(step.as, step.manifests.back().resource, last);
  return refused ? Attempt<>() : Judge("apply", {}, step.rejected);
}

}  // namespace scrim::scenarios
