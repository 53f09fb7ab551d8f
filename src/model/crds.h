#pragma once

#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "kube/resource.h"

namespace scrim::model {

/// The definitions in proto/crds.
const std::vector<Json>& CustomResourceDefinitions();

/// The entry of `spec.versions` in the resource's CustomResourceDefinition.
const Json& CrdVersionOf(const kube::Resource& resource);

/// Removes the Pod template fields that the CRD lacks from a GameServer or a Fleet's template.
/// Returns their paths, relative to `spec.template`.
Strings DropUnknownPodFields(Json& server);

/// For YAML that is compiled into the program, and so is known to be valid.
Json ParseBuiltInYaml(const char* text);

}  // namespace scrim::model
