#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/field.h"
#include "kube/resource.h"

namespace scrim::kube {

inline constexpr const char* kLastAppliedAnnotation =
    "kubectl.kubernetes.io/last-applied-configuration";

/// The metadata that typed objects keep. Annotations are large, so each type picks its own.
struct Meta {
  Key key;
  std::string uid;
  std::string resource_version;
  bool deleting = false;
};

struct Owner {
  std::string kind;
  std::string name;
  std::string uid;
};

Meta ReadMeta(const Field& object);

// For code that handles objects of any kind. Each is empty where the object lacks it.
Key KeyOf(const Json& object);
const std::string& UidOf(const Json& object);
const std::string& VersionOf(const Json& object);
StringMap LabelsOf(const Json& object);
std::vector<Owner> OwnersOf(const Json& object);
/// The owner that controls it, if that is of this kind.
std::optional<Owner> ControllerOf(const Json& object, const Resource& kind);
bool IsDeleting(const Json& object);

/// Whether one version of an object is later than another. An API server counts them up.
bool IsNewer(std::string_view version, std::string_view than);

/// An object with nothing but its kind and name.
Json NewObject(const Resource& resource, const Key& key);

/// An entry for `ownerReferences` that makes the object the controller.
Json OwnerReference(const Resource& resource, const Meta& owner);

}  // namespace scrim::kube
