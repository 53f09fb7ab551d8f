#include "apiserver/storage_operation.h"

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

StorageOperation::StorageOperation(Runtime& runtime, const ServedResource& served, RequestInfo info,
                                   ResponseFormatter formatter)
    : runtime_(runtime),
      served_(served),
      info_(std::move(info)),
      formatter_(std::move(formatter)),
      request_{.resource = served.resource, .key = info_.key, .subresource = served.subresource} {}

Future<kube::Reply> StorageOperation::Run(const http::Request& request) {
  RETURN_IF_ERROR(PrepareRequest(request));
  return info_.verb == "patch" ? ReadAndPatch(kPatchTries) : kube::Call(*served_.storage, request_);
}

ApiResult<> StorageOperation::PrepareRequest(const http::Request& request) {
  const std::string& verb = info_.verb;
  if (verb == "get") return {};
  if (verb == "list") return ReadListOptions();
  RETURN_IF_ERROR(ReadWriteOptions());
  if (verb == "delete") {
    request_.verb = Verb::kDelete;
    if (request.body.empty()) return {};
    RETURN_IF_ERROR(ReadBody(request));
    if (!body_.is_object()) return BadRequest("the body is not a DeleteOptions");
    request_.body = body_;
    request_.body.erase("apiVersion");  // The storage may not know the served version.
    request_.body.erase("kind");
    request_.dry_run |= !At(body_, {"dryRun"}).empty();
    return {};
  }
  request_.verb = verb == "create" ? Verb::kCreate : Verb::kUpdate;
  RETURN_IF_ERROR(ReadBody(request));
  return verb == "patch" ? ApiResult<>() : SetStorageBody(std::move(body_));
}

// The newest state satisfies any `resourceVersion`, unless the match must be exact.
ApiResult<> StorageOperation::ReadListOptions() {
  const StringMap& query = info_.query;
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

ApiResult<> StorageOperation::ReadWriteOptions() {
  const StringMap& query = info_.query;
  request_.dry_run = query.contains("dryRun");
  if (request_.dry_run && ValueOf(query, "dryRun") != "All")
    return BadRequest("dryRun must be All");
  const Strings modes{"", "Ignore", "Warn", "Strict"};
  if (std::ranges::count(modes, ValueOf(query, "fieldValidation")) == 0)
    return BadRequest("fieldValidation must be Ignore, Warn or Strict");
  request_.strict = info_.verb != "delete" && ValueOf(query, "fieldValidation") == "Strict";
  if (info_.verb != "delete") return {};
  if (query.contains("propagationPolicy"))
    request_.body["propagationPolicy"] = ValueOf(query, "propagationPolicy");
  if (query.contains("orphanDependents"))
    request_.body["orphanDependents"] = info_.HasQueryFlag("orphanDependents");
  return {};
}

ApiResult<> StorageOperation::ReadBody(const http::Request& request) {
  const std::string type = MediaTypesOf(request, "content-type").front().type;
  const Strings known = info_.verb == "patch" ? Strings{kMergePatchType, kJsonPatchType}
                                              : Strings{"application/json"};
  if (std::ranges::count(known, type) == 0) {
    return tl::unexpected(
        Status{415, "UnsupportedMediaType",
               fmt::format("the body must be {}, not {}", Join(known, " or "), Quote(type))});
  }
  is_merge_patch_ = type == kMergePatchType;
  Result<Json> body = ParseJson(request.body);
  if (!body) return BadRequest("the body is not JSON: " + body.error().message);
  body_ = std::move(*body);
  return {};
}

/// Validates `object`, drops its unknown fields, and makes it the body that the storage gets.
ApiResult<> StorageOperation::SetStorageBody(Json object) {
  const kube::Resource resource = served_.BodyResource();
  if (!object.is_object()) return BadRequest("the body is not a " + resource.kind);
  for (const auto& [field, ours] :
       {std::pair("apiVersion", resource.ApiVersion()), std::pair("kind", resource.kind)}) {
    if (!At(object, {field}).is_null() && object[field] != ours)
      return BadRequest(fmt::format("the body's {} must be {}", field, ours));
    object[field] = ours;
  }
  if (const Json& metadata = At(object, {"metadata"}); !metadata.is_null() && !metadata.is_object())
    return BadRequest("the body's metadata must be a map");
  if (const std::string ns = kube::KeyOf(object).ns; !ns.empty() && ns != info_.key.ns)
    return BadRequest("the object's namespace is not the request's");

  const Strings unknown = kube::DropUnknownFields(served_.schema, object);
  unknown_fields_.clear();
  for (std::size_t i = 0; i < std::min(unknown.size(), kMaxWarnings); ++i)
    unknown_fields_.push_back("unknown field " + Quote(unknown[i]));
  const std::string mode = ValueOf(info_.query, "fieldValidation");
  if (mode == "Ignore") unknown_fields_.clear();
  if (mode == "Strict" && !unknown.empty()) {
    const std::string fields = Join(unknown_fields_);
    unknown_fields_.clear();
    return BadRequest("strict decoding error: " + fields);
  }
  request_.body = std::move(object);
  return {};
}

Future<kube::Reply> StorageOperation::ReadAndPatch(int tries_left) {
  const kube::Request read{
      .resource = served_.resource, .key = info_.key, .subresource = served_.subresource};
  return kube::Call(*served_.storage, read).Then<kube::Reply>([=, this](const kube::Reply& live) {
    return live ? PatchAndUpdate(*live, tries_left) : live;
  });
}

Future<kube::Reply> StorageOperation::PatchAndUpdate(const Json& live, int tries_left) {
  Result<Json> patched =
      is_merge_patch_ ? kube::ApplyMergePatch(live, body_) : kube::ApplyJsonPatch(live, body_);
  if (!patched) {
    return tl::unexpected(kube::InvalidObject(served_.resource, info_.key.name,
                                              {{"patch", patched.error().message}}));
  }
  RETURN_IF_ERROR(SetStorageBody(std::move(*patched)));
  if (kube::VersionOf(request_.body).empty())
    request_.body["metadata"]["resourceVersion"] = kube::VersionOf(live);
  // A patch that sets an older resourceVersion itself is not retried after a conflict.
  const bool retries = tries_left > 1 && kube::VersionOf(request_.body) == kube::VersionOf(live);
  return kube::Call(*served_.storage, request_)
      .Then<kube::Reply>([=, this](const kube::Reply& reply) {
        return retries && kube::Failed(reply, Status::kConflict) ? ReadAndPatch(tries_left - 1)
                                                                 : reply;
      });
}

http::Response StorageOperation::ResponseFor(kube::Reply reply) const {
  const int success_code = info_.verb == "create" ? 201 : 200;
  http::Response response =
      reply ? JsonResponse(success_code, formatter_.FormatReply(std::move(*reply), runtime_.Now()))
            : StatusResponse(reply.error());
  for (const std::string& warning : unknown_fields_)
    response.headers.push_back("Warning: 299 - " + Dump(warning));
  return response;
}

}  // namespace scrim::apiserver
