#pragma once

#include <string>

#include "kube/api.h"
#include "kube/meta.h"

namespace scrim::kube {

/// Something wrong with an object, for its owner to read.
struct Warning {
  std::string reason;  // One word in UpperCamelCase.
  std::string message;

  auto operator<=>(const Warning&) const = default;
};

/// Creates an Event. Its name follows from the object and the warning, so a retry, a restart or a
/// second replica gets 409 instead of posting it again.
Request PostWarning(const Resource& resource, const Meta& object, const Warning& warning,
                    const std::string& component, Time now);

}  // namespace scrim::kube
