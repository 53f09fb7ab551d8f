#pragma once

#include <string>

#include "base/json.h"
#include "base/text.h"

namespace scrim::scenarios {

/// Who made a write in the field.
enum class Writer { kUnknown, kController, kSidecar, kOutsider };

/// Knows the old controller and its sidecars by their accounts and programs.
class Writers {
 public:
  /// `more` are further users, user agents or field managers of the old controller.
  explicit Writers(const Strings& more = {});

  Writer OfRequest(const std::string& user, const std::string& user_agent) const;

  /// By the object's managedFields, which know who last set the field at `path`.
  Writer OfField(const Json& object, const Strings& path) const;

 private:
  Writer Named(const std::string& name) const;

  Strings controller_;
};

}  // namespace scrim::scenarios
