#pragma once

#include "apiserver/view.h"

namespace scrim::v1alpha1 {

/// One for each kind that is shown in v1alpha1.
const std::vector<const apiserver::Converter*>& Converters();

/// Null unless the resource is one of those.
const apiserver::Converter* ConverterFor(const kube::Resource& shown);

}  // namespace scrim::v1alpha1
