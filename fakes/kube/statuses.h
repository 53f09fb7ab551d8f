#pragma once

#include <fmt/core.h>

#include <string>

#include "kube/api.h"

// The refusals of an API server.
namespace scrim::fakes {

using Refusal = tl::unexpected<kube::Status>;

inline Refusal Refuse(int code, std::string reason, std::string message) {
  return Refusal(kube::Status{code, std::move(reason), std::move(message)});
}

inline Refusal BadRequest(std::string message) {
  return Refuse(400, "BadRequest", std::move(message));
}
inline Refusal Forbidden(std::string message) {
  return Refuse(403, "Forbidden", std::move(message));
}

inline Refusal ForbiddenObject(const kube::Resource& resource, const std::string& name,
                               std::string_view why) {
  return Forbidden(fmt::format("{} \"{}\" is forbidden: {}", resource.Name(), name, why));
}

inline Refusal NotFound(const kube::Resource& resource, const std::string& name) {
  return Refuse(kube::Status::kNotFound, "NotFound",
                fmt::format("{} \"{}\" not found", resource.Name(), name));
}

inline Refusal NotServed(std::string_view what) {
  return Refuse(kube::Status::kNotFound, "NotFound",
                fmt::format("the server does not serve {}", what));
}

inline Refusal Conflict(const kube::Resource& resource, const std::string& name,
                        std::string_view why) {
  return Refuse(kube::Status::kConflict, "Conflict",
                fmt::format("cannot change {} \"{}\": {}", resource.Name(), name, why));
}

inline Refusal Expired() {
  return Refuse(kube::Status::kGone, "Expired", "the resource version is too old");
}

inline Refusal Invalid(const kube::Resource& resource, const std::string& name,
                       std::string_view why) {
  return Refuse(kube::Status::kInvalid, "Invalid",
                fmt::format("{} \"{}\" is invalid: {}", resource.kind, name, why));
}

}  // namespace scrim::fakes
