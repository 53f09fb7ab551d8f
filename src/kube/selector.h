#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/field.h"
#include "base/result.h"

namespace scrim::kube {

/// A label selector. One without requirements matches everything.
struct Selector {
  enum class Operator { kIn, kNotIn, kExists, kDoesNotExist, kGreaterThan, kLessThan };

  struct Requirement {
    std::string key;
    Operator op = Operator::kIn;
    Strings values;
  };

  /// Reads kubectl's syntax: `app=shop,tier notin (web,cache),!canary`.
  static Result<Selector> Parse(std::string_view text);

  /// Requires each of these labels, as a Service's `spec.selector` does.
  static Selector Of(const StringMap& labels);

  bool Matches(const StringMap& labels) const;

  /// Fails on what an API server would refuse: a bad key or value, or the wrong number of values.
  Result<void> Check() const;

  /// What Parse reads.
  std::string ToString() const;

  std::vector<Requirement> requirements;
};

/// Reads `matchLabels` and `matchExpressions`.
Selector ReadSelector(const Field& selector);

}  // namespace scrim::kube
