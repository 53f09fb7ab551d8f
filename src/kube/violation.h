#pragma once

#include <string>
#include <vector>

#include "kube/api.h"

namespace scrim::kube {

/// One thing that is wrong with an object.
struct Violation {
  std::string path;  // As in `spec.ports[0].hostPort`.
  std::string message;
};

using Violations = std::vector<Violation>;

/// The 422 that lists them all.
Status InvalidObject(const Resource& resource, const std::string& name,
                     const Violations& violations);

/// The object in which an API server says that a request failed.
Json StatusObject(const Status& status);

}  // namespace scrim::kube
