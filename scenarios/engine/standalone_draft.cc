#include "scenarios/engine/scenario_draft.h"

namespace scrim::scenarios {
namespace {

void MakeFlagPathsAbsolute(Files& files, const std::string& folder, Json& flags) {
  for (Json& flag : flags.mutable_elements()) {
    const std::string text = flag.text();
    const std::size_t value = text.starts_with("--") ? text.find('=') + 1 : 0;
    const std::string path = ResolvePath(folder, text.substr(value));
    if (!files.IsFolder(path) && files.Read(path)) flag = text.substr(0, value) + path;
  }
}

Json AsPoints(const DemandCurve& curve) {
  Json points;
  for (const auto& [at, rate] : curve)
    points.push_back({{"at", FormatDuration(at)}, {"rate", rate}});
  return points;
}

}  // namespace

Json StandaloneDraftOf(Files& files, const Scenario& scenario, const std::string& working_folder) {
  Json draft = scenario.expanded;
  if (draft.contains("controller"))
    MakeFlagPathsAbsolute(files, ResolvePath(working_folder, FolderOf(scenario.file)),
                          draft["controller"]);
  for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
    const auto* load = std::get_if<LoadStep>(&scenario.steps[i].action);
    if (load != nullptr && scenario.expanded["steps"][i]["load"]["demand"].contains("file"))
      draft["steps"][i]["load"]["demand"] = AsPoints(load->demand);
    const auto* apply = std::get_if<ApplyStep>(&scenario.steps[i].action);
    if (apply == nullptr) continue;
    Json& objects = draft["steps"][i]["apply"] = Json::array();
    for (const Manifest& manifest : apply->manifests) objects.push_back(manifest.object);
  }
  return draft;
}

}  // namespace scrim::scenarios
