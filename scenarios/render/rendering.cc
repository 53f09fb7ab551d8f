#include "scenarios/render/rendering.h"

#include <set>

#include "gateway/input_snapshot.h"
#include "kube/manifest.h"

namespace scrim::scenarios {
namespace {

/// The home namespace is `default` if that has a Service, and otherwise the first by name.
Strings InferNamespaces(const gateway::InputSnapshot& inputs) {
  std::set<std::string> found;
  for (const auto& [key, service] : inputs.services()) found.insert(key.ns);
  return {found.empty() || found.contains("default") ? "default" : *found.begin(),
          gateway::kAllNamespaces};
}

}  // namespace

Result<GatewayRendering> RenderGateway(Files& files, const Strings& paths,
                                       gateway::GatewaySettings settings,
                                       InferredSettings inferred) {
  gateway::InputSnapshot inputs;
  const auto add = [&, home = settings.HomeNamespace()](const Document& document) {
    return document.As([&](const Field& object) { inputs.Add(object, home); });
  };
  RETURN_IF_ERROR(kube::ReadAllManifests(files, paths, add));

  if (inferred.namespaces) settings.namespaces = InferNamespaces(inputs);

  GatewayRendering rendering{.plans = inputs.PlanAll(settings, inferred.endpoints_source)};
  std::map<std::string, int> unwatched;
  for (const auto& [key, service] : inputs.services()) {
    if (!settings.Watches(key.ns)) ++unwatched[key.ns];
  }
  for (const auto& [key, plan] : rendering.plans) {
    for (const kube::Event& warning : plan.warnings)
      rendering.notes.push_back(
          OneLine(fmt::format("service {}: {}", key.ToString(), warning.message)));
  }
  for (const kube::Key& key : inputs.duplicate_services()) {
    rendering.notes.push_back(fmt::format(
        "service {}: it is in the input more than once; the last counts", key.ToString()));
  }
  for (const auto& [ns, count] : unwatched) {
    rendering.notes.push_back(fmt::format(
        "namespace {}: not named by --gateway-namespace; Services skipped: {}", ns, count));
  }
  if (inputs.services().empty()) rendering.notes.emplace_back("the input holds no Service");
  rendering.settings = std::move(settings);
  return rendering;
}

}  // namespace scrim::scenarios
