#include "scenarios/engine/read/suite.h"

#include <set>

#include "base/error_list.h"
#include "base/yaml/document.h"
#include "scenarios/engine/read/parameters.h"
#include "scenarios/engine/read/scenario_file.h"

namespace scrim::scenarios {
namespace {

enum class SuiteFileType { kScenario, kSteps, kManifests, kOther };

Result<SuiteFileType> ClassifySuiteFile(Files& files, const std::string& path) {
  ASSIGN_OR_RETURN(std::string bytes, files.Read(path));
  bool scenario = false;
  bool steps = false;
  bool manifests = false;
  const auto inspect = [&](const Document& document) {
    const Json& json = document.json;
    const Json& first = json.is_array() && !json.empty() ? json[0] : json;
    manifests = manifests || (first.contains("apiVersion") && first.contains("kind"));
    scenario = scenario || json.contains("scenario");
    steps = steps || json.contains("steps");
    return Result<void>();
  };
  RETURN_IF_ERROR(ReadDocuments(path, std::move(bytes),
                                {inspect, [](const Document&) { return Result<void>(); }}));
  if (scenario) return SuiteFileType::kScenario;
  if (steps) return SuiteFileType::kSteps;
  return manifests ? SuiteFileType::kManifests : SuiteFileType::kOther;
}

/// The error to report for this file, which is not a scenario, if no scenario names it.
std::optional<Error> ErrorIfUnreferenced(const std::string& file, const Result<SuiteFileType>& type,
                                         bool in_folder) {
  if (!type) return type.error();
  if (*type == SuiteFileType::kManifests) {
    if (in_folder) return std::nullopt;
    return Error{
        file + ":1:1: this is a manifest, not a scenario; apply it from one, or try scrim render"};
  }
  if (*type == SuiteFileType::kSteps)
    return Error{file +
                 R"(:1:1: a scenario starts with "scenario: 1", and none includes this file)"};
  if (in_folder && file.ends_with(".json")) return std::nullopt;
  return Error{
      file +
      R"(:1:1: this is no scenario (it has neither "scenario" nor "steps"), no manifest, and no file that a scenario names)"};
}

}  // namespace

Result<std::vector<Scenario>> ReadSuite(Files& files, const Strings& paths,
                                        const StringMap& overrides) {
  ErrorList errors;
  std::vector<Scenario> scenarios;
  std::set<std::string> seen;
  std::map<std::string, Error> errors_if_unreferenced;  // By real path.
  for (const std::string& path : paths) {
    const bool in_folder = files.IsFolder(path);
    Strings kustomizations = in_folder ? files.List(path).value_or(Strings()) : Strings();
    std::erase_if(kustomizations, std::not_fn(IsKustomization));
    // A Kustomization's folder also holds its patches and the files of its ConfigMaps.
    const auto is_kustomized = [&kustomizations](const std::string& file) {
      return std::ranges::any_of(kustomizations, [&file](const std::string& one) {
        return file.starts_with(FolderOf(one) + "/");
      });
    };
    for (const std::string& listed : errors.Collect(ListDocuments(files, path))) {
      const std::string file = ResolvePath("", listed);
      if (!seen.insert(file).second) continue;
      const Result<SuiteFileType> type =
          file == "-" ? SuiteFileType::kScenario : ClassifySuiteFile(files, file);
      if (type == SuiteFileType::kScenario) {
        scenarios.push_back(errors.Collect(ReadScenario(files, file, overrides)));
      } else if (const auto error = ErrorIfUnreferenced(file, type, in_folder);
                 error && !is_kustomized(listed)) {
        errors_if_unreferenced[files.RealPath(file)] = *error;
      }
    }
  }
  // Report unreadable scenarios first, since they may name the files that seem unreferenced.
  RETURN_IF_ERROR(errors.ToResult());
  for (const Scenario& scenario : scenarios) {
    for (const std::string& file : scenario.referenced_files)
      errors_if_unreferenced.erase(files.RealPath(file));
  }
  for (const auto& [file, error] : errors_if_unreferenced) errors.Add(error.message);
  RETURN_IF_ERROR(errors.ToResult());
  if (scenarios.empty()) return Fail("no scenario was found in {}", Join(paths));
  RETURN_IF_ERROR(CheckOverridesAreDeclared(scenarios, overrides));
  return scenarios;
}

}  // namespace scrim::scenarios
