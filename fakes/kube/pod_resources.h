#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/field.h"

// What a Pod asks for, as quotas and the scheduler count it.
namespace scrim::fakes {

/// Amounts in thousandths, by the resource's name.
using ResourceList = std::map<std::string, std::int64_t, std::less<>>;

/// Leaves out what is no quantity.
ResourceList ReadResourceList(const Field& list);

/// 0 if it is not listed.
std::int64_t AmountOf(const ResourceList& list, std::string_view name);

/// As Kubernetes prints it: `1200m`, `2`, `512Mi`.
std::string FormatAmount(std::int64_t thousandths);

/// Such as `example.com/gpu`.
bool IsExtendedResource(std::string_view name);

/// Its init containers, and then the others.
std::vector<Field> AllContainersOf(const Field& pod_spec);

/// The most that its containers need at one time, or its own `resources`, plus its overhead. `part`
/// is `requests` or `limits`. A container without one of `fallbacks` counts as having that.
ResourceList PodTotal(const Field& pod_spec, std::string_view part,
                      const ResourceList& fallbacks = {});

}  // namespace scrim::fakes
