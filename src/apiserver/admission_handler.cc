#include "apiserver/admission_handler.h"

#include "apiserver/responses.h"
#include "base/tls.h"
#include "kube/meta.h"
#include "kube/patch.h"

namespace scrim::apiserver {
namespace {

bool SetsAnnotation(const std::string& prefix, const Json& old, const Json& object) {
  return std::ranges::any_of(
      At(object, {"metadata", "annotations"}).members(), [&](const auto& annotation) {
        const auto& [key, value] = annotation;
        return key.starts_with(prefix) && value != At(old, {"metadata", "annotations", key});
      });
}

}  // namespace

Future<http::Response> AdmissionHandler::Serve(const http::Request& request) {
  const Json review = ParseJson(request.body).value_or(Json());
  if (!Serves(request.path))
    return StatusResponse({404, "NotFound", "there are /mutate and /validate"});
  if (request.method != "POST")
    return StatusResponse({405, "MethodNotAllowed", "an AdmissionReview must be posted"});
  if (StringAt(review, {"request", "uid"}).empty())
    return StatusResponse({400, "BadRequest", "the body is not an AdmissionReview with a request"});
  return JsonResponse(200, {{"apiVersion", "admission.k8s.io/v1"},
                            {"kind", "AdmissionReview"},
                            {"response", Review(request.path == "/mutate", review["request"])}});
}

Json AdmissionHandler::Review(bool mutating, const Json& request) const {
  Json response = {{"uid", request["uid"]}, {"allowed", true}};
  const Json& object = At(request, {"object"});
  const auto hook = std::ranges::find_if(hooks_, [&request](const AdmissionHook& candidate) {
    return candidate.resource.Is({.group = StringAt(request, {"resource", "group"}),
                                  .plural = StringAt(request, {"resource", "resource"})});
  });
  const Json& old = At(request, {"oldObject"});
  const bool creates = StringAt(request, {"operation"}) == "CREATE";
  if (hook == hooks_.end() || !StringAt(request, {"subResource"}).empty() || !object.is_object())
    return response;

  // A stored object must be able to lose its finalizers, even if its spec is no longer valid.
  const bool needs_check =
      creates || At(old, {"spec"}) != At(object, {"spec"}) ||
      (!hook->annotation_prefix.empty() && SetsAnnotation(hook->annotation_prefix, old, object));
  if (mutating) {
    Json mutated = object;
    if (creates && hook->mutate) hook->mutate(mutated);
    if (!creates && hook->mutate_update) hook->mutate_update(old, mutated);
    if (mutated == object) return response;
    response["patchType"] = "JSONPatch";
    response["patch"] = EncodeBase64(Dump(kube::JsonPatchBetween(object, mutated)));
  } else if (needs_check && hook->validate) {
    const kube::Violations violations = hook->validate(object, old);
    if (violations.empty()) return response;
    response["allowed"] = false;
    response["status"] = kube::StatusObject(
        kube::InvalidObject(hook->resource, kube::KeyOf(object).name, violations));
  }
  return response;
}

}  // namespace scrim::apiserver
