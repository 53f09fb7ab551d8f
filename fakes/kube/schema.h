#pragma once

#include <memory>

#include "base/field.h"

namespace scrim::fakes {

// The keys that the schemas of built-in kinds have beyond OpenAPI's. built_in/rules.yaml explains
// them.
inline constexpr const char* kChecksKey = "x-scrim-checks";
inline constexpr const char* kKeyFormatKey = "x-scrim-key-format";
inline constexpr const char* kNotEmptyKey = "x-scrim-not-empty";
inline constexpr const char* kUniqueByKey = "x-scrim-unique-by";
inline constexpr const char* kOneOfKey = "x-scrim-one-of";
inline constexpr const char* kAtMostOneOfKey = "x-scrim-at-most-one-of";
inline constexpr const char* kMergeKey = "x-scrim-merge-key";
inline constexpr const char* kRetainKeysKey = "x-scrim-retain-keys";

/// What the OpenAPI schema of a kind does to an object.
class Schema {
 public:
  /// Keeps and allows anything.
  Schema() = default;
  explicit Schema(const Json& openapi);

  /// Drops unknown fields and nulls that are not allowed, and fills in defaults. The parts that
  /// `object` shares with `stored` have been through this, and are passed over.
  void PruneAndDefault(Json& object, const Json& stored = kNullJson) const;

  /// Types, required fields, enums, bounds, patterns and sets; of a CRD, no formats and no CEL
  /// rules. An update may keep what is wrong in `old`, if it leaves that field, and any list around
  /// it, as it is.
  void Check(const Field& object, const Json* old = nullptr) const;

 private:
  class Rule;

  std::shared_ptr<const Rule> root_;
};

}  // namespace scrim::fakes
