#pragma once

#include "apiserver/authenticator.h"
#include "apiserver/request_info.h"

namespace scrim::apiserver {

/// Asks Kubernetes, by SubjectAccessReview, whether a user may do something to a resource.
class Authorizer : NonCopyable {
 public:
  /// How long a decision, to allow or to deny, is cached.
  static constexpr Duration kCacheTime = 10s;

  Authorizer(Runtime& runtime, kube::Api& api) : runtime_(runtime), api_(api) {}

  /// Fails with 403 if the request is denied, or 503 if the review fails. A path that names no
  /// resource, such as those of discovery, is open to every user.
  Future<ApiResult<>> Authorize(const UserInfo& user, const RequestInfo& info);

 private:
  struct CachedDecision {
    ApiResult<> result;
    Time expiry;
  };

  Runtime& runtime_;
  kube::Api& api_;
  std::map<std::string, CachedDecision> decisions_;  // By the review's spec.
};

}  // namespace scrim::apiserver
