#pragma once

#include <string_view>

namespace scrim::kube {

/// Up to 63 lower-case letters, digits and inner dashes: a namespace, a Service, a port.
bool IsDnsLabel(std::string_view text);

/// Such labels joined by dots, up to 253 characters: most other objects.
bool IsDnsSubdomain(std::string_view text);

/// A subdomain with an optional final dot.
bool IsHostName(std::string_view text);

/// The key of a label or annotation, with an optional `prefix/`.
bool IsQualifiedName(std::string_view text);

bool IsLabelValue(std::string_view text);

}  // namespace scrim::kube
