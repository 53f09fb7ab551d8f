#include <set>

#include "scrim/random_objects.h"

namespace scrim::harness {
namespace {

/// The list without each half of the items from `first` on, then without each quarter, and so on.
template <typename List>
std::vector<List> ShorterLists(const List& list, std::size_t first = 0) {
  std::vector<List> shorter;
  for (std::size_t chunk = list.size() - first; chunk > 0; chunk /= 2) {
    for (std::size_t start = first; start + chunk <= list.size(); start += chunk) {
      List& copy = shorter.emplace_back(list);
      copy.erase(copy.begin() + static_cast<std::ptrdiff_t>(start),
                 copy.begin() + static_cast<std::ptrdiff_t>(start + chunk));
    }
  }
  return shorter;
}

std::vector<nlohmann::json> SimplerFormsOf(const nlohmann::json& object) {
  using Pointer = nlohmann::json::json_pointer;
  std::vector<nlohmann::json> forms;
  for (const char* path : {"/endpoints", "/ports", "/spec/ports"}) {
    const Pointer list(path);
    if (!object.contains(list)) continue;
    for (const auto& items : ShorterLists(object[list].get<std::vector<nlohmann::json>>())) {
      // The API refuses a Service without a port.
      if (!items.empty() || object["kind"] != "Service") forms.emplace_back(object)[list] = items;
    }
  }
  for (const char* map : {"annotations", "labels"}) {
    const nlohmann::json entries = object["metadata"].value(map, nlohmann::json::object());
    for (const auto& [key, value] : entries.items()) {
      if (key == "kubernetes.io/service-name") continue;
      nlohmann::json& metadata = forms.emplace_back(object)["metadata"];
      metadata[map].erase(key);
      if (metadata[map].empty()) metadata.erase(map);
    }
  }
  return forms;
}

/// Whether no step from `first` on uses one of the `missing` namespaces before a step has made it.
bool HasItsNamespaces(const std::vector<nlohmann::json>& steps, std::size_t first,
                      std::set<std::string> missing) {
  for (std::size_t i = first; i < steps.size(); ++i) {
    for (const nlohmann::json& object : steps[i].value("apply", nlohmann::json::array())) {
      if (object["kind"] == "Namespace")
        missing.erase(object["metadata"]["name"].get<std::string>());
      if (missing.contains(object["metadata"].value("namespace", ""))) return false;
    }
  }
  return true;
}

}  // namespace

std::vector<Objects> SimplerObjects(const Objects& objects) {
  std::vector<Objects> simpler = ShorterLists(objects);
  for (std::size_t i = 0; i < objects.size(); ++i) {
    for (nlohmann::json& form : SimplerFormsOf(objects[i]))
      simpler.emplace_back(objects)[i] = std::move(form);
  }
  return simpler;
}

std::vector<Scenario> SimplerHistories(const Scenario& history, std::size_t kept_steps) {
  std::vector<std::vector<nlohmann::json>> forms = ShorterLists(history.steps, kept_steps);
  std::set<std::string> namespaces;
  for (std::size_t i = kept_steps; i < history.steps.size(); ++i) {
    if (!history.steps[i].contains("apply")) continue;
    const nlohmann::json& applied = history.steps[i]["apply"];
    for (const nlohmann::json& object : applied) {
      if (object["kind"] == "Namespace")
        namespaces.insert(object["metadata"]["name"].get<std::string>());
    }
    for (const Objects& objects : SimplerObjects(Objects(applied.begin(), applied.end()))) {
      if (!objects.empty())
        forms.emplace_back(history.steps)[i]["apply"] =
            static_cast<const std::vector<nlohmann::json>&>(objects);
    }
  }
  std::vector<Scenario> simpler;
  for (std::vector<nlohmann::json>& steps : forms) {
    // Without its namespace a step fails, and rapidcheck would take that for the same failure.
    if (!HasItsNamespaces(steps, kept_steps, namespaces)) continue;
    Scenario& scenario = simpler.emplace_back();
    scenario.header = history.header;
    scenario.steps = std::move(steps);
  }
  return simpler;
}

}  // namespace scrim::harness
