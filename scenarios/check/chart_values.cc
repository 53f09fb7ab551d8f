#include "scenarios/check/chart_values.h"

namespace scrim::scenarios {
namespace {

Strings SidecarFlags(const gameserver::SidecarSettings& sidecar) {
  Strings flags;
  if (!sidecar.requests.contains("cpu")) flags.emplace_back("--sidecar-cpu-request=0");
  for (const auto& [resource, amount] : sidecar.requests)
    flags.push_back(fmt::format("--sidecar-{}-request={}", resource, amount));
  for (const auto& [resource, amount] : sidecar.limits)
    flags.push_back(fmt::format("--sidecar-{}-limit={}", resource, amount));
  flags.push_back(fmt::format("--sidecar-run-as-user={}", sidecar.user));
  flags.push_back("--sidecar-requests-rate-limit=" + FormatDuration(sidecar.batch_period));
  if (sidecar.always_pull) flags.emplace_back("--always-pull-sidecar");
  return flags;
}

/// The placement at the top of `values` is for every component, so only differences are added.
void AddComponent(const char* name, const DeploymentSettings& settings, Json component,
                  Json& values) {
  // Zero replicas mean that the Deployment has been stopped for the takeover.
  if (settings.replicas > 0) component["replicas"] = settings.replicas;
  for (const auto& [key, value] : settings.own_values.members()) component[key] = value;
  const Json unset{{"nodeAffinity", Json::object()},
                   {"nodeSelector", {{"kubernetes.io/os", "linux"}}},
                   {"priorityClassName", ""},
                   {"tolerations", Json::array()}};
  for (const auto& [key, none] : unset.members()) {
    const Json& own = settings.placement[key];
    if (own != At(values, {key})) component[key] = own.is_null() ? none : own;
  }
  if (!component.empty()) values[name] = std::move(component);
}

}  // namespace

Json ChartValues(const AgonesInstallation& installation) {
  const app::GameServerOptions& options = installation.options;
  Json ranges = Json::object();
  for (const auto& [name, range] : options.additional_ranges)
    ranges[name] = {range.first, range.last};
  Json values = installation.controller.placement;
  values["metrics"]["annotations"] = installation.controller.scraped;
  AddComponent("controller", installation.controller, Json::object(), values);
  if (installation.has_extensions)
    AddComponent("apiserver", installation.extensions, installation.host_network_values, values);
  if (!installation.allocator_values.empty())
    AddComponent("allocator", installation.allocator, installation.allocator_values, values);
  values["gameservers"] = {{"namespaces", installation.namespaces},
                           {"cloudProduct", options.cloud_product},
                           {"minPort", options.min_port},
                           {"maxPort", options.max_port},
                           {"additionalPortRanges", ranges},
                           {"featureGates", options.settings.gates.ToString()},
                           {"account", options.settings.sidecar.service_account},
                           {"accountAnnotations", installation.account_annotations},
                           {"pullSecrets", installation.pull_secrets},
                           {"args", SidecarFlags(options.settings.sidecar)}};
  return values;
}

}  // namespace scrim::scenarios
