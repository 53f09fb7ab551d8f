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
  const StandIn stand_in = NumberedStandIns();
  const fakes::Kinds kinds;
  for (Json& step : draft["steps"]) {
    step = Redaction(Redaction::Subject::kStep).Apply(std::move(step), stand_in);
    for (const auto& [verb, key] : {std::pair("patch", "merge"), std::pair("expect", "has")}) {
      if (!At(step, {verb}).contains(key)) continue;
      const auto kind = kinds.Named(Split(StringAt(step, {verb, "ref"}), '/')[0]);
      const std::string version = kind ? (*kind)->resource.ApiVersion() : "unknown";
      step[verb][key] = Redaction(Redaction::Subject::kObject)
                            .OfVersion(version)
                            .Apply(step[verb][key], stand_in);
    }
  }
  return draft;
}

Result<Scenario> ReadDraft(Files& files, const std::string& file, const Json& draft) {
  ASSIGN_OR_RETURN(const Document document, ParseDocument(file, TextOf(draft)));
  return ReadScenario(files, document);
}

}  // namespace scrim::scenarios
