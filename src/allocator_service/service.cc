#include "allocator_service/service.h"

#include "base/rpc_errors.h"
#include "kube/names.h"

namespace scrim::allocator_service {
namespace {

using allocation::AllocationState;
using rpc::Code;

constexpr std::string_view kHealthMethod = "/grpc.health.v1.Health/Check";

/// A HealthCheckResponse with each status.
constexpr const char* kServing = "\x08\x01";
constexpr const char* kNotServing = "\x08\x02";

constexpr std::size_t kMaxWarnedFields = 100;

/// We answer kUnavailable only if nothing was done, since clients may repeat such a call.
Code CodeOf(const kube::Status& status) {
  switch (status.code) {
    case kube::Status::kInvalid:
      return Code::kInvalidArgument;
    case kube::Status::kNoReply:
    case kube::Status::kTooManyRequests:
      return Code::kUnavailable;
    case 504:
      return Code::kDeadlineExceeded;
    default:
      return Code::kUnknown;
  }
}

rpc::StatusOr<void> ReadHeaders(const StringMap& headers, allocation::AllocationRequest& request) {
  if (headers.contains(kIdempotencyKeyHeader))
    request.idempotency_key = headers.at(kIdempotencyKeyHeader);
  if (!headers.contains(kWaitHeader)) return {};
  const auto wait = Decode(Json(headers.at(kWaitHeader)), allocation::ReadWait);
  if (!wait)
    return rpc::Refuse(Code::kInvalidArgument, "the header {}: {}", kWaitHeader,
                       wait.error().problem);
  request.wait = *wait;
  return {};
}

}  // namespace

Code CodeOfUnallocatedStatus(std::int64_t http_status) {
  if (http_status == 422) return Code::kInvalidArgument;
  for (const Code code :
       {Code::kOk, Code::kCancelled, Code::kInvalidArgument, Code::kDeadlineExceeded,
        Code::kNotFound, Code::kAlreadyExists, Code::kPermissionDenied, Code::kUnimplemented,
        Code::kInternal, Code::kUnavailable, Code::kUnauthenticated}) {
    if (rpc::HttpStatusOf(code) == http_status) return code;
  }
  return Code::kResourceExhausted;
}

std::optional<rpc::Handler::Requests> Service::Find(std::string_view method) const {
  if (method == kAllocateMethod || method == kHealthMethod) return Requests::kOne;
  return std::nullopt;
}

Future<rpc::StatusOr<rpc::Reply>> Service::Serve(std::string_view method, std::string_view message,
                                                 const StringMap& metadata) {
  if (method == kHealthMethod) return rpc::Reply{options_.ready() ? kServing : kNotServing};
  return Allocate(message, metadata, Encoding::kProtobuf);
}

Future<http::Response> Service::Serve(const http::Request& request) {
  if (request.path != kAllocatePath)
    return rpc::ErrorResponse({Code::kNotFound, fmt::format("there is only {}", kAllocatePath)});
  if (request.method != "POST")
    return rpc::ErrorResponse({Code::kUnimplemented, "only POST is served"});
  return Allocate(request.body, request.headers, Encoding::kJson)
      .Then<http::Response>([](rpc::StatusOr<rpc::Reply> reply) {
        if (!reply) return rpc::ErrorResponse(reply.error());
        http::Response response{200, std::move(reply->message), "application/json"};
        for (const auto& [name, value] : reply->metadata)
          response.headers.push_back(fmt::format("{}: {}", name, value));
        return response;
      });
}

Future<rpc::StatusOr<rpc::Reply>> Service::Allocate(std::string_view body, const StringMap& headers,
                                                    Encoding encoding) {
  ASSIGN_OR_RETURN(DecodedRequest decoded, DecodeRequest(body, encoding));
  RETURN_IF_ERROR(ReadHeaders(headers, decoded.request));
  WarnOfIgnored(decoded.ignored_fields);
  if (!options_.synced()) return rpc::Refuse(Code::kUnavailable, "this replica is still starting");

  const std::string& ns = decoded.request.ns;
  const auto unallocated = [encoding, code = options_.unallocated_code](
                               std::string message) -> rpc::StatusOr<rpc::Reply> {
    if (code == Code::kOk) return rpc::Reply{EncodeResponse(std::nullopt, encoding)};
    return tl::unexpected(rpc::Status{code, std::move(message)});
  };
  if (ns.empty()) return unallocated("the request has no namespace, so no GameServer matches");
  if (!kube::IsDnsLabel(ns))
    return rpc::Refuse(Code::kInvalidArgument, "namespace: {} is not a DNS label", Quote(ns));

  const auto to_reply = [=](const apiserver::ApiResult<allocation::AllocationResult>& result)
      -> rpc::StatusOr<rpc::Reply> {
    if (!result) return tl::unexpected(rpc::Status{CodeOf(result.error()), result.error().message});
    if (result->state == AllocationState::kContention)
      return rpc::Refuse(Code::kAborted, "others took each matching GameServer first");
    if (!result->server) return unallocated("no available GameServer in " + ns + " matches");
    return rpc::Reply{.message = EncodeResponse(result->server, encoding),
                      .metadata = {{kGrantHeader, result->token}}};
  };
  return allocator_.Allocate(std::move(decoded.request)).Then<rpc::StatusOr<rpc::Reply>>(to_reply);
}

void Service::WarnOfIgnored(const Strings& fields) {
  for (const std::string& field : fields) {
    if (warned_fields_.size() < kMaxWarnedFields && warned_fields_.insert(Quote(field)).second)
      log_.Warn("requests have the unknown field {}, which has no effect", Quote(field));
  }
}

}  // namespace scrim::allocator_service
