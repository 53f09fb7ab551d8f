#pragma once

#include "base/http.h"
#include "kube/violation.h"

namespace scrim::apiserver {

/// What a request comes to, unless it is refused.
template <typename T = void>
using Outcome = tl::expected<T, kube::Status>;

inline tl::unexpected<kube::Status> BadRequest(std::string message) {
  return tl::unexpected(kube::Status{kube::Status::kBadRequest, "BadRequest", std::move(message)});
}

inline http::Response JsonResponse(int status, const Json& body) {
  return {status, Dump(body), "application/json"};
}

/// A Status object. A request to the API behind us that got no reply is 503.
inline http::Response Refusal(kube::Status status) {
  if (status.code == kube::Status::kNoReply) status = {503, "ServiceUnavailable", status.message};
  return JsonResponse(status.code, kube::StatusObject(status));
}

}  // namespace scrim::apiserver
