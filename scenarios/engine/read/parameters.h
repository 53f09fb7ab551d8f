#pragma once

#include <map>

#include "base/yaml/document.h"
#include "scenarios/engine/scenario.h"

namespace scrim::scenarios {

/// Fills a scenario's parameters into its documents.
class ParameterExpander {
 public:
  /// Reads `params`. `overrides` has values as they were typed, by name; those that the scenario
  /// does not declare are passed over.
  static Result<ParameterExpander> Read(const Document& scenario, const StringMap& overrides);

  /// Replaces each `${NAME}` in the document's values, and drops its `params`.
  Result<void> Expand(Document& document);

  /// Fails for an override that no document used.
  Result<Parameters> Finish(const Document& scenario);

 private:
  Json Expand(const Field& field);
  std::string ExpandText(const Field& field);
  void CountUses(const std::string& text, std::map<std::string, int>& uses) const;
  void CountRedactedUses(const Json& written, const Json& expanded, const Json& redacted);

  Parameters parameters_;
  std::map<std::string, int> uses_;  // The values that name each parameter.
  std::map<std::string, int> redacted_uses_;
};

/// Fails unless one of the scenarios declares each name.
Result<void> CheckOverridesAreDeclared(const std::vector<Scenario>& scenarios,
                                       const StringMap& overrides);

}  // namespace scrim::scenarios
