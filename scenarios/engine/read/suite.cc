#include "scenarios/engine/read/suite.h"

#include <set>

#include "base/problems.h"
#include "base/yaml/document.h"
#include "scenarios/engine/read/scenario_file.h"

namespace scrim::scenarios {
namespace {

enum class Content { kScenario, kManifests, kOther };

Result<Content> Classify(Files& files, const std::string& path) {
  ASSIGN_OR_RETURN(std::string bytes, files.Read(path));
  bool scenario = false;
  bool manifests = false;
  const auto look = [&](const Document& document) {
    const Json& json = document.json;
    const Json& first = json.is_array() && !json.empty() ? json[0] : json;
    manifests = manifests || (first.contains("apiVersion") && first.contains("kind"));
    scenario = scenario || json.contains("scenario") || json.contains("steps");
    return Result<void>();
  };
  RETURN_IF_ERROR(ReadDocuments(path, std::move(bytes),
                                {look, [](const Document&) { return Result<void>(); }}));
  if (scenario) return Content::kScenario;
  return manifests ? Content::kManifests : Content::kOther;
}

/// What is wrong with meeting this file, which is no scenario, if no scenario names it.
std::optional<Error> Objection(const std::string& file, const Result<Content>& content,
                               bool in_folder) {
  if (!content) return content.error();
  if (*content == Content::kManifests) {
    if (in_folder) return std::nullopt;
    return Error{
        file + ":1:1: this is a manifest, not a scenario; apply it from one, or try scrim render"};
  }
  if (in_folder && file.ends_with(".json")) return std::nullopt;
  return Error{
      file +
      R"(:1:1: this is no scenario (it has neither "scenario" nor "steps"), no manifest, and no file that a scenario names)"};
}

}  // namespace

Result<std::vector<Scenario>> ReadSuite(Files& files, const Strings& paths) {
  Problems problems;
  std::vector<Scenario> scenarios;
  std::set<std::string> seen;
  std::map<std::string, Error> strays;  // Each is a mistake unless a scenario names it.
  for (const std::string& path : paths) {
    const bool in_folder = files.IsFolder(path);
    for (const std::string& listed : problems.Take(ListDocuments(files, path))) {
      const std::string file = Resolve("", listed);
      if (!seen.insert(file).second) continue;
      const Result<Content> content = file == "-" ? Content::kScenario : Classify(files, file);
      if (content == Content::kScenario) {
        scenarios.push_back(problems.Take(ReadScenario(files, file)));
      } else if (const auto objection = Objection(file, content, in_folder)) {
        strays[files.RealPath(file)] = *objection;
      }
    }
  }
  // A scenario that could not be read may name any of the strays.
  RETURN_IF_ERROR(problems.Check());
  for (const Scenario& scenario : scenarios) {
    for (const std::string& file : scenario.named_files) strays.erase(files.RealPath(file));
  }
  for (const auto& [file, error] : strays) problems.Add(error.message);
  RETURN_IF_ERROR(problems.Check());
  if (scenarios.empty()) return Fail("no scenario was found in {}", Join(paths));
  return scenarios;
}

}  // namespace scrim::scenarios
