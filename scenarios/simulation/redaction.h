#pragma once

#include <functional>
#include <string>

#include "base/json.h"

namespace scrim::scenarios {

/// Returns the text that replaces a hidden value. Two values get the same text only if they are
/// equal, and equal values always do.
using PlaceholderGenerator = std::function<std::string(const std::string& value)>;

/// Gives `redacted0001` onwards, in the order of first use, so the same run gives the same output.
/// Each is valid as a name and as base64. Copies of the generator share one numbering.
PlaceholderGenerator NumberedPlaceholders();

/// Says which parts of a value may be shown: those that Scrim acts on, and references to secrets.
/// Any other text may be a secret. docs/output.md has the list.
class Redaction {
 public:
  enum class Subject { kObject, kSdkReply, kStep, kSecret, kUrl };

  /// Shows everything.
  Redaction() = default;
  explicit Redaction(Subject subject);

  /// The redaction for objects of this version. A patch or a pattern has no apiVersion of its own.
  Redaction ForApiVersion(const std::string& api_version) const {
    return SelectRule({{"apiVersion", api_version}});
  }

  /// The redaction for a member or item of `value`.
  Redaction ForChild(const Json& value, const std::string& key) const;

  /// Replaces what may not be shown, and drops kubectl's last-applied-configuration annotation.
  Json Apply(Json value, const PlaceholderGenerator& placeholder_for) const;

  /// Removes the hidden parts of `value` from a message that may quote it.
  std::string RedactMessage(std::string message, const Json& value) const;

 private:
  explicit Redaction(const Json& rule);

  Redaction SelectRule(const Json& value) const;

  const Json* rule_ = nullptr;
};

/// The rules by name.
const Json& RedactionRules();

}  // namespace scrim::scenarios
