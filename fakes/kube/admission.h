#pragma once

#include <functional>
#include <optional>

#include "base/http.h"
#include "kube/api.h"

namespace scrim::fakes {

/// What an API server does to an object before it stores it.
class Admission : NonCopyable {
 public:
  virtual ~Admission() = default;

  /// Runs before the schema is checked, and before a new object has a generated name.
  virtual kube::Reply Mutate(const kube::Resource& resource, Json object, const Json& old) = 0;

  /// `old` is null for a new one. Writes to subresources are not shown.
  virtual tl::expected<void, kube::Status> Validate(const kube::Resource& resource,
                                                    const Json& object, const Json& old) = 0;
};

/// Calls Scrim's webhooks with AdmissionReviews, for what docs/gameservers.md registers them for. A
/// webhook that is down refuses the object.
class Webhooks final : public Admission {
 public:
  /// Nothing if there is no connection.
  using Send = std::function<std::optional<http::Response>(const http::Request&)>;

  explicit Webhooks(Send send) : send_(std::move(send)) {}

  static bool ValidateUpdatesOf(const kube::Resource& resource);

  kube::Reply Mutate(const kube::Resource& resource, Json object, const Json& old) override;
  tl::expected<void, kube::Status> Validate(const kube::Resource& resource, const Json& object,
                                            const Json& old) override;

 private:
  kube::Reply Review(const char* path, const kube::Resource& resource, const Json& object,
                     const Json& old);

  Send send_;
};

}  // namespace scrim::fakes
