#include "scenarios/engine/scenario_text.h"

#include "base/yaml/writer.h"
#include "scenarios/engine/read/scenario_file.h"
#include "scenarios/engine/redaction.h"

namespace scrim::scenarios {

std::string TextOf(const Json& draft) {
  static const Strings kLeading = Split(
      "scenario apiVersion kind metadata name seed start controller nodes games steps at try pick "
      "apply ref server host call image crash stale-restart afterWrites drop-watches compact "
      "xds-disconnect api-down stall-watches merge-events lose-replies two-leaders node-down drain "
      "namespace selector spec",
      ' ');
  return WriteYaml(draft, kLeading);
}

Json Redacted(Json draft) {
  return Redaction(Redaction::Subject::kScenario).Apply(std::move(draft), NumberedStandIns());
}

Result<Scenario> ReadDraft(Files& files, const std::string& file, const Json& draft) {
  ASSIGN_OR_RETURN(const Document document, ParseDocument(file, TextOf(draft)));
  return ReadScenario(files, document);
}

}  // namespace scrim::scenarios
