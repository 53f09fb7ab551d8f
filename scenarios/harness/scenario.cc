#include <filesystem>

#include "base/yaml/writer.h"
#include "io/os/disk_files.h"
#include "kube/manifest.h"
#include "scenarios/engine/json_pattern.h"
#include "scenarios/engine/read/scenario_file.h"
#include "scenarios/engine/scenario_draft.h"
#include "scenarios/harness/conversions.h"

namespace scrim::harness {

Json FromPublic(const nlohmann::json& value) {
  if (value.is_string()) return value.get_ref<const std::string&>();
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_unsigned()) return value.get<std::uint64_t>();
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number()) return value.get<double>();
  if (value.is_array()) {
    Json::Elements elements;
    for (const nlohmann::json& element : value) elements.push_back(FromPublic(element));
    return elements;
  }
  if (!value.is_object()) return {};
  Json::Members members;
  for (const auto& [key, inner] : value.get_ref<const nlohmann::json::object_t&>())
    members.emplace_back(key, FromPublic(inner));
  return members;
}

nlohmann::json ToPublic(const Json& value) {
  if (value.is_string()) return value.text();
  if (value.is_boolean()) return value == true;
  if (value.type() == Json::Type::kLargeInt) return value.number<std::uint64_t>();
  if (value.is_integer()) return value.number<std::int64_t>();
  if (value.is_number()) return value.number<double>();
  if (value.is_null()) return nullptr;
  nlohmann::json copy = value.is_array() ? nlohmann::json::array() : nlohmann::json::object();
  for (const Json& element : value.elements()) copy.push_back(ToPublic(element));
  for (const auto& [key, inner] : value.members()) copy.emplace(key, ToPublic(inner));
  return copy;
}

Json DraftOf(const Scenario& scenario) {
  Json draft = FromPublic(scenario.header);
  if ((!draft.is_object() && !draft.is_null()) || draft.contains("steps"))
    throw std::runtime_error("a scenario's header must be a map of every key but steps");
  draft.SetIfMissing("scenario", 1);
  for (const nlohmann::json& step : scenario.steps) draft["steps"].push_back(FromPublic(step));
  if (scenario.steps.empty()) draft["steps"].push_back({{"advance", "0s"}});
  return draft;
}

nlohmann::json Yaml(const std::string& text) {
  return ToPublic(ValueOrThrow(ParseDocument("YAML", text)).json);
}

Objects ReadManifests(const std::string& path) {
  io::DiskFiles files;
  Objects objects;
  ValueOrThrow(kube::ReadAllManifests(files, {path}, [&objects](const Document& document) {
    objects.push_back(ToPublic(document.json));
    return Result<void>();
  }));
  if (objects.empty()) throw std::runtime_error(path + " holds no object");
  return objects;
}

Scenario ReadScenario(const std::string& path) {
  io::DiskFiles files;
  const scenarios::Scenario read = ValueOrThrow(scenarios::ReadScenario(files, path));
  nlohmann::json header =
      ToPublic(scenarios::StandaloneDraftOf(files, read, std::filesystem::current_path()));
  std::vector<nlohmann::json> steps = header["steps"];
  header.erase("steps");
  Scenario scenario;
  scenario.header = std::move(header);
  scenario.steps = std::move(steps);
  return scenario;
}

std::string ToYaml(const Scenario& scenario, bool redact) {
  const Json draft = DraftOf(scenario);
  return Printable(scenarios::DraftToYaml(redact ? scenarios::RedactDraft(draft) : draft));
}

std::string ToYaml(const Objects& objects, bool redact) {
  const scenarios::Redaction redaction =
      redact ? scenarios::Redaction(scenarios::Redaction::Subject::kObject)
             : scenarios::Redaction();
  const auto placeholders = scenarios::NumberedPlaceholders();
  Json list = Json::array();
  for (const nlohmann::json& object : objects)
    list.push_back(redaction.Apply(FromPublic(object), placeholders));
  return Printable(WriteYaml(list, {"apiVersion", "kind", "metadata"}));
}

std::string FindMismatch(const nlohmann::json& pattern, const nlohmann::json& value) {
  const Json own = FromPublic(pattern);
  ValueOrThrow(Decode(own, scenarios::CheckPattern));
  return scenarios::FirstMismatch(own, FromPublic(value)).value_or("");
}

}  // namespace scrim::harness
