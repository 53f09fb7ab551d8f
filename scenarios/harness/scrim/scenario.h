// Kubernetes objects and scenarios as values. Link Scrim::testing.
//
// In these headers, every failure is a std::runtime_error whose message says why.

#pragma once

#include <nlohmann/json.hpp>

#include <ostream>
#include <string>
#include <vector>

namespace scrim::harness {

/// Kubernetes objects, which print as a YAML list.
struct Objects : std::vector<nlohmann::json> {
  using std::vector<nlohmann::json>::vector;
};

/// What a scenario file holds. It prints as a file that `scrim run` takes.
struct Scenario {
  /// Every key but `steps`, such as `seed`, `controller`, `nodes` and `always`.
  nlohmann::json header = nlohmann::json::object();
  std::vector<nlohmann::json> steps;
};

/// One YAML or JSON value.
nlohmann::json Yaml(const std::string& text);

/// The objects in a file, a folder or a Kustomization.
Objects ReadManifests(const std::string& path);

/// The result holds its manifests and included steps, and its flags have absolute paths.
Scenario ReadScenario(const std::string& path);

/// What may be secret is replaced, as by `scrim fuzz`, unless `redact` is false.
std::string ToYaml(const Scenario& scenario, bool redact = true);
std::string ToYaml(const Objects& objects, bool redact = true);

inline std::ostream& operator<<(std::ostream& out, const Scenario& scenario) {
  return out << ToYaml(scenario);
}
inline std::ostream& operator<<(std::ostream& out, const Objects& objects) {
  return out << ToYaml(objects);
}

/// Says how `value` differs from a pattern such as a step's `has`. Empty if it matches.
std::string FindMismatch(const nlohmann::json& pattern, const nlohmann::json& value);

}  // namespace scrim::harness
