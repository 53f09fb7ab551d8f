#pragma once

#include <string>

#include "base/json.h"
#include "base/text.h"

namespace scrim::scenarios {

/// Who made a write in the captured cluster.
enum class WriterRole { kUnknown, kController, kSidecar, kExternal };

/// Recognizes the old controller and its sidecars by their account and program names.
class WriterClassifier {
 public:
  /// `extra_controller_names` are further users, user agents or field managers of the old
  /// controller.
  explicit WriterClassifier(const Strings& extra_controller_names = {});

  WriterRole OfRequest(const std::string& user, const std::string& user_agent) const;

  /// Uses the object's managedFields, which say who last set the field at `path`.
  WriterRole OfField(const Json& object, const Strings& path) const;

 private:
  WriterRole OfName(const std::string& name) const;

  Strings controller_names_;
};

}  // namespace scrim::scenarios
