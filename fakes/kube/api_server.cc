#include "fakes/kube/api_server.h"

#include "base/hash.h"
#include "fakes/kube/pod_admission/pod_admission.h"
#include "fakes/kube/reads.h"
#include "fakes/kube/statuses.h"
#include "fakes/kube/strategic_merge.h"
#include "fakes/kube/unknown_fields.h"
#include "fakes/kube/validation.h"
#include "kube/meta.h"
#include "kube/patch.h"

namespace scrim::fakes {
namespace {

using kube::Reply;
using kube::Verb;

void CopyField(const Json& from, Json& to, std::string_view key) {
  if (from.Shares(to)) return;
  if (const Json* value = from.find(key)) return to.Set(key, *value);
  to.erase(key);
}

tl::expected<void, kube::Status> CheckBody(const Kind& kind, const Json& object,
                                           const std::string& name, const Json& old) {
  const auto shaped = Decode(object, [&](const Field& field) { CheckShape(kind, field, old); });
  if (!shaped) return Invalid(kind.resource, name, shaped.error().message);
  if (!object.is_object()) return BadRequest("the body must be an object");
  return {};
}

/// Without `strict`, a custom resource loses its unknown fields, and a built-in one keeps them.
tl::expected<void, kube::Status> CheckKnownFields(const kube::Request& request, const Kind& kind,
                                                  const Json& object, const Json& old) {
  const Strings unknown =
      request.strict ? DescribeUnknownFields(kind.schema, object, old) : Strings();
  if (unknown.empty()) return {};
  return BadRequest("strict decoding error: " + Join(unknown));
}

bool Serves(const Kind& kind, const std::string& subresource) {
  return subresource.empty() || (subresource == "status" && kind.status_subresource) ||
         (subresource == "scale" && kind.scalable) ||
         (subresource == "binding" && kind.resource.Is(kube::kPods)) ||
         (subresource == "finalize" && kind.resource.Is(kube::kNamespaces));
}

/// Undoes the part of a write that its endpoint ignores.
Json KeepOnlyWritableFields(const Kind& kind, const std::string& subresource, const Json& old,
                            Json object) {
  if (subresource == "status") {
    Json written = old;
    CopyField(object, written, "status");
    if (!kind.custom) CopyField(object, written, "metadata");
    return written;
  }
  if (kind.status_subresource) CopyField(old, object, "status");
  if (kind.resource.Is(kube::kNamespaces) && subresource.empty()) CopyField(old, object, "spec");
  return object;
}

bool StartsGeneration(const Kind& kind, const Json& old, const Json& object) {
  const auto differs = [&](const Json& one, const Json& other) {
    for (const auto& [key, value] : one.members()) {
      if (key != "metadata" && (key != "status" || !kind.status_subresource) &&
          value != At(other, {key}))
        return true;
    }
    return false;
  };
  const bool relabelled =
      kind.resource.Is(kube::kEndpointSlices) && kube::LabelsOf(old) != kube::LabelsOf(object);
  return relabelled || differs(old, object) || differs(object, old);
}

void AddGeneration(const Kind& kind, Json& object) {
  if (kind.generation)
    object["metadata"]["generation"] = object["metadata"]["generation"].number_or(0) + 1;
}

/// Whether an object that is being deleted must stay a while longer.
bool IsDeletionBlocked(const Kind& kind, const Json& object) {
  return !At(object, {"metadata", "finalizers"}).empty() ||
         At(object, {"metadata", "deletionGracePeriodSeconds"}) > 0 ||
         (kind.resource.Is(kube::kNamespaces) && !At(object, {"spec", "finalizers"}).empty());
}

Json ScaleOf(const Json& object) {
  Json scale = kube::NewObject(kube::kScales, kube::KeyOf(object));
  for (const char* field : {"uid", "resourceVersion"})
    CopyField(object["metadata"], scale["metadata"], field);
  for (const char* part : {"spec", "status"}) {
    const Json& replicas = At(object, {part, "replicas"});
    scale[part]["replicas"] = replicas.is_null() ? Json(0) : replicas;
  }
  return scale;
}

std::int64_t GraceSeconds(const Kind& kind, const Json& object, const Json& options) {
  const std::string& phase = StringAt(object, {"status", "phase"});
  const bool runs =
      !StringAt(object, {"spec", "nodeName"}).empty() && phase != "Succeeded" && phase != "Failed";
  if (!kind.resource.Is(kube::kPods) || !runs) return 0;
  for (const Json* seconds : {&At(options, {"gracePeriodSeconds"}),
                              &At(object, {"spec", "terminationGracePeriodSeconds"})}) {
    if (seconds->is_integer())
      return std::clamp<std::int64_t>(seconds->number<std::int64_t>(), 0, 24h * 365 / 1s);
  }
  return 30;
}

}  // namespace

ApiServer::ApiServer(Runtime& runtime, Kinds kinds)
    : runtime_(runtime), kinds_(std::move(kinds)), store_(runtime), quotas_(store_) {
  for (const char* name : {"default", "kube-system"}) {
    Serve({.verb = Verb::kCreate,
           .resource = kube::kNamespaces,
           .body = kube::NewObject(kube::kNamespaces, {.name = name})},
          "cluster");
  }
}

Reply ApiServer::Serve(const kube::Request& request, const std::string& user) {
  const Kind* kind = kinds_.Find(request.resource);
  if (kind == nullptr || kind->aggregated) return NotServed(request.resource.Name());
  if (!Serves(*kind, request.subresource))
    return NotServed(request.resource.Name() + "/" + request.subresource);
  if (request.verb == Verb::kList) return ListPage(store_, *kind, request);
  const Call call{
      request, *kind, user, {kind->resource.namespaced ? request.key.ns : "", request.key.name}};
  if (request.verb == Verb::kCreate && request.subresource.empty()) return Create(call);

  const Json old = store_.Find(kind->resource, call.key);
  if (old == nullptr) return NotFound(kind->resource, call.key.name);
  if ((request.verb == Verb::kCreate) != (request.subresource == "binding")) {
    return Refuse(405, "MethodNotAllowed", "this subresource does not take this verb");
  }
  if (request.subresource == "scale") return Scale(call, old);
  switch (request.verb) {
    case Verb::kCreate:
      return Bind(call, old);
    case Verb::kUpdate:
      return Update(call, old, request.body);
    case Verb::kMergePatch:
    case Verb::kJsonPatch:
    case Verb::kStrategicPatch:
      return Patch(call, old);
    case Verb::kDelete:
      return Delete(call, old);
    default:
      return old;
  }
}

Reply ApiServer::Create(const Call& call) {
  const kube::Resource& resource = call.kind.resource;
  Json object = call.request.body;
  RETURN_IF_ERROR(CheckKnownFields(call.request, call.kind, object, kNullJson));
  if (admission_ != nullptr) {
    if (call.kind.custom) call.kind.rules.PruneAndDefault(object);
    ASSIGN_OR_RETURN(object, admission_->Mutate(resource, std::move(object), Json()));
  }
  RETURN_IF_ERROR(CheckBody(call.kind, object, kube::KeyOf(object).name, kNullJson));
  if (!kube::VersionOf(object).empty())
    return Refuse(500, "InternalError", "a new object may not have a resourceVersion");
  kube::Key key = kube::KeyOf(object);
  if (resource.namespaced) {
    if (!key.ns.empty() && key.ns != call.key.ns)
      return BadRequest("the object's namespace is not the request's");
    const Json ns = store_.Find(kube::kNamespaces, {.name = call.key.ns});
    if (ns == nullptr) return NotFound(kube::kNamespaces, call.key.ns);
    if (kube::IsDeleting(ns))
      return Forbidden(fmt::format("namespace {} is being terminated", call.key.ns));
  }
  key.ns = call.key.ns;
  if (const std::string& prefix = StringAt(object, {"metadata", "generateName"});
      key.name.empty() && !prefix.empty())
    key.name = GenerateName(resource, key.ns, prefix);
  for (const char* field :
       {"namespace", "generation", "deletionTimestamp", "deletionGracePeriodSeconds"}) {
    CopyField(Json(), object["metadata"], field);
  }
  object.Set("apiVersion", resource.ApiVersion());
  object.Set("kind", resource.kind);
  object["metadata"].Set("name", key.name);
  if (resource.namespaced) object["metadata"]["namespace"] = key.ns;
  object["metadata"]["uid"] = NewUid();
  object["metadata"]["creationTimestamp"] = FormatTime(runtime_.Now());
  AddGeneration(call.kind, object);
  // A kubelet registers its Node with a status.
  if (call.kind.status_subresource && !resource.Is(kube::kNodes)) object.erase("status");
  defaults_.Apply(call.kind, object, nullptr, kNullJson);
  if (const auto valid = Validate(call.kind, object, nullptr); !valid)
    return Invalid(resource, key.name, valid.error().message);
  if (resource.Is(kube::kPods)) {
    RETURN_IF_ERROR(AdmitPod(call.kind, object));
  }
  if (admission_ != nullptr) {
    RETURN_IF_ERROR(admission_->Validate(resource, object, Json()));
  }
  if (const Result<void> within = quotas_.Admit(resource, object); !within)
    return ForbiddenObject(resource, key.name, within.error().message);
  if (store_.Find(resource, key) != nullptr) {
    return Refuse(kube::Status::kConflict, "AlreadyExists",
                  fmt::format("{} \"{}\" already exists", resource.Name(), key.name));
  }
  if (call.request.dry_run) return object;
  kinds_.Define(object);
  return store_.Put(call.kind, std::move(object), call.user);
}

std::string ApiServer::GenerateName(const kube::Resource& resource, const std::string& ns,
                                    const std::string& prefix) {
  kube::Key key{.ns = ns};
  for (int tries = 8; tries > 0; --tries) {
    key.name = prefix.substr(0, 58) + Hex(runtime_.Random()).substr(0, 5);
    if (store_.Find(resource, key) == nullptr) break;
  }
  return key.name;
}

tl::expected<void, kube::Status> ApiServer::AdmitPod(const Kind& kind, Json& pod) const {
  const Json given = pod;
  const Result<void> admitted =
      AdmitByLimitRanges(store_, pod)
          .and_then([&] { return AdmitByServiceAccount(store_, assumed_accounts_, pod); })
          .and_then([&] { return AdmitByPriorityClass(store_, pod); })
          .and_then([&] { return AdmitByRuntimeClass(store_, pod); })
          .and_then([&] { return AdmitByPodSecurity(store_, pod); });
  const std::string name = kube::KeyOf(pod).name;
  if (!admitted) return ForbiddenObject(kind.resource, name, admitted.error().message);
  // A LimitRange's default limit may be below the container's own request.
  const Result<void> valid = pod == given ? Result<void>() : Validate(kind, pod, nullptr);
  if (!valid) return Invalid(kind.resource, name, valid.error().message);
  return {};
}

Reply ApiServer::Patch(const Call& call, const Json& old) {
  const Verb verb = call.request.verb;
  const Json& patch = call.request.body;
  if (verb == Verb::kStrategicPatch && call.kind.custom)
    return Refuse(415, "UnsupportedMediaType",
                  "a custom resource takes no strategic merge patch; use a JSON or a merge patch");
  Result<Json> patched = verb == Verb::kMergePatch ? kube::ApplyMergePatch(old, patch)
                         : verb == Verb::kJsonPatch
                             ? kube::ApplyJsonPatch(old, patch)
                             : ApplyStrategicPatch(call.kind.schema, old, patch);
  if (!patched) return Invalid(call.kind.resource, call.key.name, patched.error().message);
  return Update(call, old, std::move(*patched));
}

Reply ApiServer::Update(const Call& call, const Json& old, Json object) {
  const kube::Resource& resource = call.kind.resource;
  const std::string& name = call.key.name;
  RETURN_IF_ERROR(CheckKnownFields(call.request, call.kind, object, old));
  RETURN_IF_ERROR(CheckBody(call.kind, object, name, old));
  if (const kube::Key key = kube::KeyOf(object);
      key.name != name || (!key.ns.empty() && key.ns != call.key.ns)) {
    return BadRequest("the object's name is not the request's");
  }
  const bool replaces = call.request.verb == Verb::kUpdate;
  if (replaces && !kube::UidOf(object).empty() && kube::UidOf(object) != kube::UidOf(old)) {
    return Conflict(resource, name, "it has another uid");
  }
  if (kube::VersionOf(object).empty()) {
    if (replaces && (call.kind.custom || resource.Is(kube::kLeases))) {
      return Invalid(resource, name, "metadata.resourceVersion: must be specified for an update");
    }
  } else if (kube::VersionOf(object) != kube::VersionOf(old)) {
    return Conflict(resource, name, "the object has been modified since that resourceVersion");
  }

  if (admission_ != nullptr && call.request.subresource.empty()) {
    ASSIGN_OR_RETURN(object, admission_->Mutate(resource, std::move(object), old));
  }
  object = KeepOnlyWritableFields(call.kind, call.request.subresource, old, std::move(object));
  for (const char* field : {"apiVersion", "kind"}) CopyField(old, object, field);
  const Json& before = old["metadata"];
  Json metadata = At(object, {"metadata"});
  for (const std::string_view field : {"namespace", "resourceVersion", "creationTimestamp",
                                       "generation", "deletionGracePeriodSeconds"}) {
    CopyField(before, metadata, field);
  }
  if (kube::UidOf(object).empty()) CopyField(before, metadata, "uid");
  if (kube::IsDeleting(old)) CopyField(before, metadata, "deletionTimestamp");
  object["metadata"] = std::move(metadata);
  defaults_.Apply(call.kind, object, &old, old);
  if (const auto valid = Validate(call.kind, object, &old); !valid)
    return Invalid(resource, name, valid.error().message);
  if (call.kind.generation && StartsGeneration(call.kind, old, object))
    AddGeneration(call.kind, object);
  if (admission_ != nullptr && call.request.subresource.empty()) {
    RETURN_IF_ERROR(admission_->Validate(resource, object, old));
  }
  return Commit(call, old, std::move(object));
}

Reply ApiServer::Scale(const Call& call, const Json& old) {
  const Verb verb = call.request.verb;
  if (verb == Verb::kGet) return ScaleOf(old);
  if (verb != Verb::kUpdate && verb != Verb::kMergePatch)
    return Refuse(405, "MethodNotAllowed", "this subresource does not take this verb");
  const Json scale = verb == Verb::kUpdate ? call.request.body
                                           : kube::ApplyMergePatch(ScaleOf(old), call.request.body);
  Json object = old;
  object["spec"]["replicas"] =
      At(scale, {"spec", "replicas"}).is_null() ? Json(0) : scale["spec"]["replicas"];
  if (!kube::VersionOf(scale).empty())
    object["metadata"]["resourceVersion"] = kube::VersionOf(scale);
  return Update(call, old, std::move(object)).map(ScaleOf);
}

Reply ApiServer::Bind(const Call& call, Json pod) {
  if (!StringAt(pod, {"spec", "nodeName"}).empty() || kube::IsDeleting(pod)) {
    return Conflict(kube::kPods, call.key.name, "it has a node already, or is being deleted");
  }
  pod["spec"]["nodeName"] = StringAt(call.request.body, {"target", "name"});
  pod["status"].erase("conditions");
  pod["status"].erase("nominatedNodeName");
  store_.Put(call.kind, std::move(pod), call.user);
  return Json{{"kind", "Status"}, {"status", "Success"}};
}

Reply ApiServer::Delete(const Call& call, const Json& old) {
  const Json& options = call.request.body;
  for (const char* field : {"uid", "resourceVersion"}) {
    const Json& wanted = At(options, {"preconditions", field});
    if (!wanted.is_null() && wanted != At(old, {"metadata", field})) {
      return Conflict(call.kind.resource, call.key.name,
                      fmt::format("the precondition on its {} does not hold", field));
    }
  }
  const bool is_namespace = call.kind.resource.Is(kube::kNamespaces);
  if (is_namespace && (call.key.name == "default" || call.key.name == "kube-system")) {
    return Forbidden("this namespace may not be deleted");
  }
  const std::int64_t grace = GraceSeconds(call.kind, old, options);
  // A second deletion can only hurry the first.
  const bool first = !kube::IsDeleting(old);
  if (!first && !(At(old, {"metadata", "deletionGracePeriodSeconds"}) > grace))
    return Commit(call, old, old);

  Json object = old;
  Json& metadata = object["metadata"];
  metadata["deletionTimestamp"] = FormatTime(runtime_.Now() + 1s * grace);
  metadata["deletionGracePeriodSeconds"] = grace;
  if (first) {
    AddGeneration(call.kind, object);
    const std::string& policy = StringAt(options, {"propagationPolicy"});
    if (policy == "Orphan") metadata["finalizers"].push_back("orphan");
    if (policy == "Foreground") metadata["finalizers"].push_back("foregroundDeletion");
  }
  if (is_namespace) object["status"]["phase"] = "Terminating";
  return Commit(call, old, std::move(object));
}

Reply ApiServer::Commit(const Call& call, const Json& old, Json object) {
  if (call.request.dry_run) return object;
  if (kube::IsDeleting(object) && !IsDeletionBlocked(call.kind, object)) {
    store_.Remove(call.kind, call.key, call.user);
    return object;
  }
  if (object == old) return object;
  return store_.Put(call.kind, std::move(object), call.user);
}

void ApiServer::Restore(Json object, const std::string& user) {
  kinds_.Define(object);
  const Kind& kind = kinds_.FindOrAssume(object);
  const kube::Key key = kube::KeyOf(object);
  const Json old = store_.Find(kind.resource, key);
  if (old != nullptr && kube::UidOf(old) != kube::UidOf(object) && kind.resource.namespaced)
    store_.Remove(kind, key, user);
  const Json restored = object;
  defaults_.Apply(kind, object, &restored, kNullJson);
  store_.Put(kind, std::move(object), user);
}

std::string ApiServer::NewUid() {
  std::string uid = Hex(runtime_.Random());
  uid += Hex(runtime_.Random());
  for (const std::size_t at : {8, 13, 18, 23}) uid.insert(at, 1, '-');
  return uid;
}

}  // namespace scrim::fakes
