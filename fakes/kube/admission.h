#pragma once

#include <functional>
#include <optional>

#include "base/http.h"
#include "kube/api.h"

namespace scrim::fakes {

/// What an API server does to a new object before it stores it.
class Admission : Pinned {
 public:
  virtual ~Admission() = default;

  /// Runs before the object has a generated name, and before its schema is checked.
  virtual kube::Reply Mutate(const kube::Resource& resource, Json object) = 0;
  virtual tl::expected<void, kube::Status> Validate(const kube::Resource& resource,
                                                    const Json& object) = 0;
};

/// Calls Scrim's webhooks with AdmissionReviews, for what docs/gameservers.md registers them for. A
/// webhook that is down refuses the object.
class Webhooks final : public Admission {
 public:
  /// Nothing if there is no connection.
  using Send = std::function<std::optional<http::Response>(const http::Request&)>;

  explicit Webhooks(Send send) : send_(std::move(send)) {}

  kube::Reply Mutate(const kube::Resource& resource, Json object) override;
  tl::expected<void, kube::Status> Validate(const kube::Resource& resource,
                                            const Json& object) override;

 private:
  kube::Reply Review(const char* path, const kube::Resource& resource, const Json& object);

  Send send_;
};

}  // namespace scrim::fakes
