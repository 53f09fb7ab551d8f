#pragma once

#include <optional>
#include <string_view>

#include "base/field.h"

namespace scrim::model {

/// Whether the condition `type` in an object's status is True; nothing if it is not listed.
inline std::optional<bool> ReadCondition(const Field& object, std::string_view type) {
  for (const Field& condition : object["status"]["conditions"].Items()) {
    if (condition["type"].String() == type) return condition["status"].String() == "True";
  }
  return std::nullopt;
}

}  // namespace scrim::model
