#pragma once

#include "base/http.h"
#include "kube/violation.h"

namespace scrim::apiserver {

/// A value, or the Status with which the request fails.
template <typename T = void>
using ApiResult = tl::expected<T, kube::Status>;

inline tl::unexpected<kube::Status> BadRequest(std::string message) {
  return tl::unexpected(kube::Status{kube::Status::kBadRequest, "BadRequest", std::move(message)});
}

inline http::Response JsonResponse(int status, const Json& body) {
  return {status, Dump(body), "application/json"};
}

/// Responds with a Status object. No reply from the Kubernetes API becomes 503.
inline http::Response StatusResponse(kube::Status status) {
  if (status.code == kube::Status::kNoReply) status = {503, "ServiceUnavailable", status.message};
  return JsonResponse(status.code, kube::StatusObject(status));
}

}  // namespace scrim::apiserver
