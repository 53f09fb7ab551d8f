#pragma once

#include <optional>
#include <string_view>

#include "base/json.h"

namespace scrim::kube {

/// An amount such as `100m`, `0.2`, `64Mi` or `1e3`, in billionths. Equal amounts compare equal.
std::optional<long double> ParseQuantity(std::string_view text);

/// The same for a JSON string or number.
std::optional<long double> QuantityOf(const Json& value);

}  // namespace scrim::kube
