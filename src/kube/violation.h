#pragma once

#include <string>
#include <vector>

#include "kube/api.h"

namespace scrim::kube {

/// The reasons `FieldValueInvalid` and so on, by which a program tells a Status's causes apart.
enum class CauseType { kInvalid, kRequired, kForbidden, kNotSupported, kDuplicate, kTooLong };

/// One thing that is wrong with an object.
struct Violation {
  std::string path;  // As in `spec.ports[0].hostPort`.
  std::string message;
  CauseType type = CauseType::kInvalid;

  /// If true, `path` ends in a map's `[key]`, and the cause's field is the map.
  bool blames_map = false;
};

using Violations = std::vector<Violation>;

/// The 422 that lists them all.
Status InvalidObject(const Resource& resource, const std::string& name,
                     const Violations& violations);

/// The object in which an API server says that a request failed.
Json StatusObject(const Status& status);

}  // namespace scrim::kube
