#pragma once

#include "base/http.h"
#include "kube/violation.h"

namespace scrim::apiserver {

inline http::Response JsonResponse(int status, const Json& body) {
  return {status, Dump(body), "application/json"};
}

/// A Status object. A request to the API behind us that got no reply is 503.
inline http::Response Refusal(kube::Status status, const kube::Violations& causes = {}) {
  if (status.code == kube::Status::kNoReply) status = {503, "ServiceUnavailable", status.message};
  return JsonResponse(status.code, kube::StatusObject(status, causes));
}

}  // namespace scrim::apiserver
