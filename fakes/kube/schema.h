#pragma once

#include <memory>

#include "base/field.h"

namespace scrim::fakes {

/// What the OpenAPI schema of a CustomResourceDefinition does to an object.
class Schema {
 public:
  /// Keeps and allows anything.
  Schema() = default;
  explicit Schema(const Json& openapi);

  /// Drops unknown fields and nulls that are not allowed, and fills in defaults.
  void PruneAndDefault(Json& object) const;

  /// Types, required fields, enums, bounds, patterns and sets; no formats and no CEL rules. An
  /// update may keep what is wrong in `old`, if it leaves that field, and any list around it, as it
  /// is.
  void Check(const Field& object, const Json* old = nullptr) const;

 private:
  class Rule;

  std::shared_ptr<const Rule> root_;
};

}  // namespace scrim::fakes
