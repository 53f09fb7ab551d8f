#pragma once

#include "apiserver/authenticator.h"
#include "apiserver/route.h"

namespace scrim::apiserver {

/// Asks Kubernetes, by SubjectAccessReview, whether a user may do something to a resource.
class Authorizer : Pinned {
 public:
  /// How long an answer, yes or no, is used again.
  static constexpr Duration kCacheTime = 10s;

  using Done = std::function<void(const Outcome<>&)>;

  Authorizer(Runtime& runtime, kube::Api& api) : runtime_(runtime), api_(api) {}

  /// Nothing if it takes a review to tell. A path that names no resource, such as those of
  /// discovery, is open to every user.
  std::optional<Outcome<>> Known(const User& user, const Route& route) const;

  /// `done` runs later, with a 403 or, if there is no answer, a 503.
  Handle Review(const User& user, const Route& route, Done done);

 private:
  struct Answer {
    Outcome<> outcome;
    Time expiry;
  };

  Runtime& runtime_;
  kube::Api& api_;
  std::map<std::string, Answer> answers_;  // By the review's spec.
};

}  // namespace scrim::apiserver
