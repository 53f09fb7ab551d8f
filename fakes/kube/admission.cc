#include "fakes/kube/admission.h"

#include "base/tls.h"
#include "fakes/kube/statuses.h"
#include "kube/patch.h"
#include "model/autoscaler.h"

namespace scrim::fakes {

bool Webhooks::ValidateUpdatesOf(const kube::Resource& resource) {
  return resource.Is(model::kFleets) || resource.Is(model::kGameServerSets) ||
         resource.Is(model::kAutoscalers);
}

kube::Reply Webhooks::Mutate(const kube::Resource& resource, Json object, const Json& old) {
  const bool passes_through =
      resource.Is(kube::kPods) &&
      StringAt(object, {"metadata", "labels", "agones.dev/port"}) == "autopilot-passthrough";
  const bool gets_defaults = resource.Is(model::kGameServers) || resource.Is(model::kFleets) ||
                             resource.Is(model::kAutoscalers);
  const bool drops_state = resource.Is(model::kGameServers) && model::DropsLiveState(old, object);
  if (old.is_null() ? !passes_through && !gets_defaults : !drops_state) return object;
  ASSIGN_OR_RETURN(const Json response, Review("/mutate", resource, object, old));
  if (StringAt(response, {"patch"}).empty()) return object;
  Result<Json> patched =
      DecodeBase64(StringAt(response, {"patch"}))
          .and_then([](const std::string& text) { return ParseJson(text); })
          .and_then([&object](const Json& patch) { return kube::ApplyJsonPatch(object, patch); });
  if (!patched)
    return Refuse(500, "InternalError", "the webhook's patch is bad: " + patched.error().message);
  return std::move(*patched);
}

tl::expected<void, kube::Status> Webhooks::Validate(const kube::Resource& resource,
                                                    const Json& object, const Json& old) {
  if (ValidateUpdatesOf(resource) || (old.is_null() && resource.Is(model::kGameServers))) {
    RETURN_IF_ERROR(Review("/validate", resource, object, old));
  }
  return {};
}

kube::Reply Webhooks::Review(const char* path, const kube::Resource& resource, const Json& object,
                             const Json& old) {
  Json review = {{"apiVersion", "admission.k8s.io/v1"}, {"kind", "AdmissionReview"}};
  review["request"] = {
      {"uid", "review"},
      {"operation", old.is_null() ? "CREATE" : "UPDATE"},
      {"resource",
       {{"group", resource.group}, {"version", resource.version}, {"resource", resource.plural}}},
      {"object", object},
      {"oldObject", old}};
  const std::optional<http::Response> answer =
      send_({.method = "POST", .path = path, .body = Dump(review)});
  if (!answer || answer->status != 200)
    return Refuse(500, "InternalError",
                  fmt::format("failed calling the webhook {}: it is down", path));
  Json response = At(ParseJson(answer->body).value_or(Json()), {"response"});
  if (At(response, {"allowed"}) == true) return response;
  return Refuse(
      kube::Status::kInvalid, "Invalid",
      "the admission webhook denied the request: " + StringAt(response, {"status", "message"}));
}

}  // namespace scrim::fakes
