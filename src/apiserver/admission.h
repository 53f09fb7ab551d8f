#pragma once

#include <functional>
#include <vector>

#include "base/http.h"
#include "kube/violation.h"

namespace scrim::apiserver {

/// What is done to new objects of one kind. Either function may be missing.
struct AdmissionHook {
  kube::Resource resource;

  /// Runs before the schema is checked, so the object may have any shape.
  std::function<void(Json& object)> mutate;
  std::function<kube::Violations(const Json& object)> validate;
};

/// Answers the AdmissionReviews that are posted to `/mutate` and `/validate`. What has no hook, and
/// any operation but a creation, is allowed as it is.
class Admission final : public http::Handler {
 public:
  explicit Admission(std::vector<AdmissionHook> hooks) : hooks_(std::move(hooks)) {}

  static bool Serves(std::string_view path) { return path == "/mutate" || path == "/validate"; }

  Handle Serve(const http::Request& request, Respond respond) override;

 private:
  Json Review(bool mutating, const Json& request) const;

  std::vector<AdmissionHook> hooks_;
};

}  // namespace scrim::apiserver
