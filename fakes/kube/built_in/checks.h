#pragma once

#include <map>
#include <string_view>

#include "base/field.h"

// The checks of built-in kinds that rules.yaml cannot spell. They see an object before its
// defaults are filled in.
namespace scrim::fakes {

/// Reports what is wrong with a value to its Field.
using FieldCheck = void (*)(const Field& value);
using FieldChecks = std::map<std::string_view, FieldCheck>;

/// By the format's word in rules.yaml.
const FieldChecks& FormatChecks();

// By the type's name in types.json.
const FieldChecks& PodChecks();
const FieldChecks& WorkloadChecks();
const FieldChecks& NetworkChecks();
const FieldChecks& PolicyChecks();

/// Null if none of these has the name.
inline FieldCheck FindFieldCheck(std::string_view name) {
  for (const FieldChecks* checks :
       {&FormatChecks(), &PodChecks(), &WorkloadChecks(), &NetworkChecks(), &PolicyChecks()}) {
    if (const auto found = checks->find(name); found != checks->end()) return found->second;
  }
  return nullptr;
}

/// Reports `problem` if the field is there.
inline void Forbid(const Field& field, std::string_view problem) {
  if (field.present()) field.Invalid(problem);
}

}  // namespace scrim::fakes
