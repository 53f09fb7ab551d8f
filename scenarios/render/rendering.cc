#include "scenarios/render/rendering.h"

#include <set>

#include "gateway/inventory.h"
#include "kube/manifest.h"

namespace scrim::scenarios {
namespace {

/// `default` is home if it has a Service, and otherwise the first by name.
Strings NamespacesIn(const gateway::Inventory& inventory) {
  std::set<std::string> found;
  for (const auto& [key, service] : inventory.services()) found.insert(key.ns);
  return {found.empty() || found.contains("default") ? "default" : *found.begin(),
          gateway::kAllNamespaces};
}

}  // namespace

Result<Rendering> Render(Files& files, const Strings& paths, gateway::Settings settings,
                         FromInput from_input) {
  gateway::Inventory inventory;
  const auto add = [&, home = settings.Home()](const Document& document) {
    return document.As([&](const Field& object) { inventory.Add(object, home); });
  };
  RETURN_IF_ERROR(kube::ReadAllManifests(files, paths, add));

  if (from_input.namespaces) settings.namespaces = NamespacesIn(inventory);

  Rendering rendering{.plans = inventory.PlanAll(settings, from_input.endpoints_source)};
  std::map<std::string, int> unwatched;
  for (const auto& [key, service] : inventory.services()) {
    if (!settings.Watches(key.ns)) ++unwatched[key.ns];
  }
  for (const auto& [key, plan] : rendering.plans) {
    for (const kube::Notice& warning : plan.warnings)
      rendering.notes.push_back(
          OneLine(fmt::format("service {}: {}", key.ToString(), warning.message)));
  }
  for (const kube::Key& key : inventory.replaced()) {
    rendering.notes.push_back(fmt::format(
        "service {}: it is in the input more than once; the last counts", key.ToString()));
  }
  for (const auto& [ns, count] : unwatched) {
    rendering.notes.push_back(fmt::format(
        "namespace {}: not named by --gateway-namespace; Services skipped: {}", ns, count));
  }
  if (inventory.services().empty()) rendering.notes.emplace_back("the input holds no Service");
  rendering.settings = std::move(settings);
  return rendering;
}

}  // namespace scrim::scenarios
