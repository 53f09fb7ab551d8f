#include "apiserver/exchange.h"

#include "kube/meta.h"
#include "kube/patch.h"
#include "kube/unknown_fields.h"

namespace scrim::apiserver {
namespace {

using kube::Status;
using kube::Verb;

constexpr int kPatchTries = 10;
constexpr std::size_t kMaxWarnings = 20;

constexpr const char* kMergePatchType = "application/merge-patch+json";
constexpr const char* kJsonPatchType = "application/json-patch+json";

}  // namespace

Exchange::Exchange(Runtime& runtime, const Endpoint& endpoint, Route route, Presenter presenter,
                   http::Handler::Respond respond)
    : runtime_(runtime),
      endpoint_(endpoint),
      route_(std::move(route)),
      presenter_(std::move(presenter)),
      respond_(std::move(respond)),
      request_{
          .resource = endpoint.resource, .key = route_.key, .subresource = endpoint.subresource} {}

void Exchange::Start(const http::Request& request) {
  if (const Outcome<> begun = Begin(request); !begun) return Finish(tl::unexpected(begun.error()));
  if (route_.verb == "patch") return Patch(kPatchTries);
  call_ = endpoint_.storage->Send(request_, std::bind_front(&Exchange::Finish, this));
}

Outcome<> Exchange::Begin(const http::Request& request) {
  const std::string& verb = route_.verb;
  if (verb == "get") return {};
  if (verb == "list") return ReadListOptions();
  RETURN_IF_ERROR(ReadWriteOptions());
  if (verb == "delete") {
    request_.verb = Verb::kDelete;
    if (request.body.empty()) return {};
    RETURN_IF_ERROR(ReadBody(request));
    if (!body_.is_object()) return BadRequest("the body is not a DeleteOptions");
    request_.body = body_;
    request_.body.erase("apiVersion");  // It may be ours, which the storage does not know.
    request_.body.erase("kind");
    request_.dry_run |= !At(body_, {"dryRun"}).empty();
    return {};
  }
  request_.verb = verb == "create" ? Verb::kCreate : Verb::kUpdate;
  RETURN_IF_ERROR(ReadBody(request));
  return verb == "patch" ? Outcome<>() : Accept(std::move(body_));
}

// The newest state is as good as any that `resourceVersion` allows, unless the match is exact.
Outcome<> Exchange::ReadListOptions() {
  const StringMap& query = route_.query;
  const auto limit = query.contains("limit") ? ParseInt(ValueOf(query, "limit")) : 0;
  if (!limit || *limit < 0) return BadRequest("limit must be a whole number from 0 up");
  if (ValueOf(query, "resourceVersionMatch") == "Exact")
    return BadRequest("resourceVersionMatch=Exact is not supported");
  request_.verb = Verb::kList;
  request_.selectors = {ValueOf(query, "labelSelector"), ValueOf(query, "fieldSelector")};
  request_.limit =
      static_cast<int>(std::min<std::int64_t>(*limit, std::numeric_limits<int>::max()));
  request_.continue_token = ValueOf(query, "continue");
  return {};
}

Outcome<> Exchange::ReadWriteOptions() {
  const StringMap& query = route_.query;
  request_.dry_run = query.contains("dryRun");
  if (request_.dry_run && ValueOf(query, "dryRun") != "All")
    return BadRequest("dryRun must be All");
  const Strings modes{"", "Ignore", "Warn", "Strict"};
  if (std::ranges::count(modes, ValueOf(query, "fieldValidation")) == 0)
    return BadRequest("fieldValidation must be Ignore, Warn or Strict");
  if (route_.verb != "delete") return {};
  if (query.contains("propagationPolicy"))
    request_.body["propagationPolicy"] = ValueOf(query, "propagationPolicy");
  if (query.contains("orphanDependents"))
    request_.body["orphanDependents"] = route_.Asks("orphanDependents");
  return {};
}

Outcome<> Exchange::ReadBody(const http::Request& request) {
  const std::string type = MediaTypesOf(request, "content-type").front().type;
  const Strings known = route_.verb == "patch" ? Strings{kMergePatchType, kJsonPatchType}
                                               : Strings{"application/json"};
  if (std::ranges::count(known, type) == 0) {
    return tl::unexpected(
        Status{415, "UnsupportedMediaType",
               fmt::format("the body must be {}, not {}", Join(known, " or "), Quote(type))});
  }
  merges_ = type == kMergePatchType;
  Result<Json> body = ParseJson(request.body);
  if (!body) return BadRequest("the body is not JSON: " + body.error().message);
  body_ = std::move(*body);
  return {};
}

/// Makes `object` what is sent to the storage.
Outcome<> Exchange::Accept(Json object) {
  const kube::Resource resource = endpoint_.Payload();
  if (!object.is_object()) return BadRequest("the body is not a " + resource.kind);
  for (const auto& [field, ours] :
       {std::pair("apiVersion", resource.ApiVersion()), std::pair("kind", resource.kind)}) {
    if (!At(object, {field}).is_null() && object[field] != ours)
      return BadRequest(fmt::format("the body's {} must be {}", field, ours));
    object[field] = ours;
  }
  if (const Json& metadata = At(object, {"metadata"}); !metadata.is_null() && !metadata.is_object())
    return BadRequest("the body's metadata must be a map");
  if (const std::string ns = kube::KeyOf(object).ns; !ns.empty() && ns != route_.key.ns)
    return BadRequest("the object's namespace is not the request's");

  const Strings unknown = kube::DropUnknownFields(endpoint_.schema, object);
  unknown_fields_.clear();
  for (std::size_t i = 0; i < std::min(unknown.size(), kMaxWarnings); ++i)
    unknown_fields_.push_back("unknown field " + Quote(unknown[i]));
  const std::string mode = ValueOf(route_.query, "fieldValidation");
  if (mode == "Ignore") unknown_fields_.clear();
  if (mode == "Strict" && !unknown.empty())
    return BadRequest("strict decoding error: " + Join(std::exchange(unknown_fields_, {})));
  request_.body = std::move(object);
  return {};
}

void Exchange::Patch(int tries_left) {
  const auto on_read = [this, tries_left](kube::Reply live) {
    if (!live) return Finish(std::move(live));
    Result<Json> patched =
        merges_ ? kube::ApplyMergePatch(*live, body_) : kube::ApplyJsonPatch(*live, body_);
    if (!patched) {
      return Finish(tl::unexpected(kube::InvalidObject(endpoint_.resource, route_.key.name,
                                                       {{"patch", patched.error().message}})));
    }
    if (const Outcome<> accepted = Accept(std::move(*patched)); !accepted)
      return Finish(tl::unexpected(accepted.error()));
    if (kube::VersionOf(request_.body).empty())
      request_.body["metadata"]["resourceVersion"] = kube::VersionOf(*live);
    // A patch that names an older version of its own has earned its conflict.
    const bool retries = tries_left > 1 && kube::VersionOf(request_.body) == kube::VersionOf(*live);
    call_ = endpoint_.storage->Send(request_, [this, retries, tries_left](kube::Reply reply) {
      if (retries && kube::Failed(reply, Status::kConflict)) return Patch(tries_left - 1);
      Finish(std::move(reply));
    });
  };
  call_ = endpoint_.storage->Send(
      {.resource = endpoint_.resource, .key = route_.key, .subresource = endpoint_.subresource},
      on_read);
}

void Exchange::Finish(kube::Reply reply) {
  http::Response response =
      reply ? JsonResponse(route_.verb == "create" ? 201 : 200,
                           presenter_.Present(std::move(*reply), runtime_.Now()))
            : Refusal(reply.error());
  for (const std::string& warning : unknown_fields_)
    response.headers.push_back("Warning: 299 - " + Dump(warning));
  std::exchange(respond_, nullptr)(std::move(response));
}

}  // namespace scrim::apiserver
