#pragma once

#include "apiserver/converting_storage.h"

namespace scrim::v1alpha1 {

/// One converter for each kind that is served in v1alpha1.
const std::vector<const apiserver::VersionConverter*>& Converters();

/// Null if the resource is not served in v1alpha1.
const apiserver::VersionConverter* ConverterFor(const kube::Resource& served);

}  // namespace scrim::v1alpha1
