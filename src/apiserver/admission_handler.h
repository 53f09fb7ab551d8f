#pragma once

#include <functional>
#include <vector>

#include "base/http.h"
#include "kube/violation.h"

namespace scrim::apiserver {

/// The webhooks for one kind. Any function may be empty.
struct AdmissionHook {
  kube::Resource resource;

  /// Runs on a new object, before the schema is checked, so the object may have any shape.
  std::function<void(Json& object)> mutate;
  /// Runs on a new object, with a null `old`, and on each update that changes the spec.
  std::function<kube::Violations(const Json& object, const Json& old)> validate;
  /// Runs on an update, like `mutate`.
  std::function<void(const Json& old, Json& object)> mutate_update;

  /// If set, an update that adds or changes such an annotation is validated too.
  std::string annotation_prefix;
};

/// Answers the AdmissionReviews that are posted to `/mutate` and `/validate`. A kind without a
/// hook is allowed unchanged.
class AdmissionHandler final : public http::Handler {
 public:
  explicit AdmissionHandler(std::vector<AdmissionHook> hooks) : hooks_(std::move(hooks)) {}

  static bool Serves(std::string_view path) { return path == "/mutate" || path == "/validate"; }

  Future<http::Response> Serve(const http::Request& request) override;

 private:
  Json Review(bool mutating, const Json& request) const;

  std::vector<AdmissionHook> hooks_;
};

}  // namespace scrim::apiserver
