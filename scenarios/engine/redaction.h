#pragma once

#include <functional>
#include <string>

#include "base/json.h"

namespace scrim::scenarios {

/// What is written in place of a value. Equal values get equal results, and no others do.
using StandIn = std::function<std::string(const std::string& value)>;

/// `redacted0001` onwards, in the order of first use, so the same run gives the same output. That
/// is valid as a name and as base64. Copies share their numbers.
StandIn NumberedStandIns();

/// Says which parts of a value may be shown: those that Scrim acts on, and references to secrets.
/// Any other text may be a secret. docs/output.md has the list.
class Redaction {
 public:
  enum class Subject { kObject, kSdkReply, kStep };

  /// Shows everything.
  Redaction() = default;
  explicit Redaction(Subject subject);

  /// That of objects of this version, for a patch or a pattern, which does not say.
  Redaction OfVersion(const std::string& api_version) const {
    return For({{"apiVersion", api_version}});
  }

  /// That of a member or item of `value`.
  Redaction Inside(const Json& value, const std::string& key) const;

  /// Replaces what may not be shown, and drops kubectl's copy of a manifest.
  Json Apply(Json value, const StandIn& stand_in) const;

  /// A peer's message about `value`, without the parts of that which may not be shown.
  std::string Scrub(std::string message, const Json& value) const;

 private:
  explicit Redaction(const Json& rule);

  Redaction For(const Json& value) const;

  const Json* rule_ = nullptr;
};

/// The rules by name.
const Json& RedactionRules();

}  // namespace scrim::scenarios
