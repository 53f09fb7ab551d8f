#include "scenarios/check/installation.h"

#include "base/flags.h"
#include "kube/meta.h"
#include "scenarios/check/incompatibilities.h"

namespace scrim::scenarios {
namespace {

constexpr std::int64_t kAgonesMinorVersion = 56;

/// The remark on each of Agones's Deployments that has no counterpart in Scrim.
const StringMap kUnsupportedDeployments{
    {"agones-allocator",
     "Scrim has no allocator service; its clients must create GameServerAllocations"},
    {"agones-ping", "Scrim has no ping service; this one can stay, since it needs no controller"},
    {"agones-processor", "Scrim has no allocation processor; each replica of apiserver allocates"}};

bool IsAgonesKind(const Json& object) {
  return Split(StringAt(object, {"apiVersion"}), '/')[0].ends_with("agones.dev");
}

bool IsKind(const Json& object, const kube::Resource& resource) {
  return StringAt(object, {"kind"}) == resource.kind;
}

/// The 56 of `controller:1.56.0`, if the image's tag is a version.
std::optional<std::int64_t> ReadMinorVersion(const Field& deployment) {
  const std::vector<Field> containers =
      deployment["spec"]["template"]["spec"]["containers"].Items();
  if (containers.empty()) return std::nullopt;
  const Strings tag = Split(Split(Split(containers[0]["image"].String(), '@')[0], ':').back(), '.');
  return tag.size() >= 3 && tag[0] == "1" ? ParseInt(tag[1]) : std::nullopt;
}

void ReadServiceAccount(const Json& account, const std::string& ns,
                        AgonesInstallation& installation) {
  for (const auto& [key, value] : At(account, {"metadata", "annotations"}).members()) {
    if (key.find("helm.sh/") == std::string::npos && !key.starts_with("kubectl.kubernetes.io/"))
      installation.account_annotations[ns][key] = value;
  }
  for (const Json& secret : At(account, {"imagePullSecrets"}).elements())
    installation.pull_secrets.insert(StringAt(secret, {"name"}));
}

std::string FormatRemark(const Document& document, std::string_view remark) {
  return OneLine(fmt::format("{}: {} {}: {}", document.Location(),
                             Lowercase(StringAt(document.json, {"kind"})),
                             kube::KeyOf(document.json).ToString(), remark));
}

void ReportDroppedSettings(const Document& deployment, const DeploymentSettings& settings,
                           AgonesInstallation& installation) {
  for (const std::string& name : settings.dropped)
    installation.unsupported.push_back(FormatRemark(deployment, name + " is not carried over"));
  if (settings.replaced.empty()) return;
  installation.notes.push_back(FormatRemark(
      deployment, "these are not carried over, as Scrim's programs have settings of their own: " +
                      Join(settings.replaced)));
}

/// On standby Scrim runs beside Agones and its games, perhaps on the same nodes.
int FreeHostPort(int port, const AgonesInstallation& installation) {
  const app::GameServerOptions& options = installation.options;
  const auto is_taken = [&](int candidate) {
    return std::ranges::count(installation.extensions.ports, candidate) > 0 ||
           (candidate >= options.min_port && candidate <= options.max_port) ||
           std::ranges::any_of(options.additional_ranges, [candidate](const auto& entry) {
             return candidate >= entry.second.first && candidate <= entry.second.last;
           });
  };
  while (is_taken(port)) ++port;
  return port;
}

/// The chart places all of its Pods as Agones places its controller, so differences are reported.
Result<void> ReadExtensions(const Document& deployment, AgonesInstallation& installation) {
  ASSIGN_OR_RETURN(installation.extensions, deployment.As(ReadDeploymentSettings));
  DeploymentSettings& settings = installation.extensions;
  const DeploymentSettings& controller = installation.controller;
  const auto note_difference = [&](const std::string& name) {
    if (installation.has_controller)
      settings.dropped.push_back(name + ", which differs from the controller's,");
  };
  for (const char* key : {"nodeAffinity", "nodeSelector", "priorityClassName", "tolerations"}) {
    if (At(settings.placement, {key}) != At(controller.placement, {key})) note_difference(key);
  }
  for (const char* name : {"CLOUD_PRODUCT", "FEATURE_GATES"}) {
    if (settings.variables.contains(name) &&
        settings.variables[name] != ValueOf(controller.variables, name))
      note_difference(name);
  }
  ReportDroppedSettings(deployment, settings, installation);
  if (!settings.host_network) return {};
  const int http_port = FreeHostPort(8090, installation);
  const int port = FreeHostPort(http_port + 1, installation);
  installation.host_network_values = {
      {"hostNetwork", true}, {"httpPort", http_port}, {"port", port}};
  installation.notes.push_back(FormatRemark(
      deployment, fmt::format("hostNetwork is carried over, on the ports {0} and {1}; let "
                              "the control plane reach {1} on the nodes before the takeover",
                              http_port, port)));
  return {};
}

Result<void> ReadController(const Document& deployment, AgonesInstallation& installation) {
  ASSIGN_OR_RETURN(installation.controller, deployment.As(ReadDeploymentSettings));
  const StringMap& variables = installation.controller.variables;
  ASSIGN_OR_RETURN(const std::optional<std::int64_t> minor, deployment.As(ReadMinorVersion));
  installation.has_controller = true;
  Flags flags("agones-controller", "");
  installation.options.AddTo(flags);
  Strings remarks;
  if (const auto parsed = flags.Parse({}, variables); !parsed)
    remarks = Split(parsed.error().message, '\n');
  if (const auto loaded = installation.options.Load(); !loaded)
    remarks.push_back(loaded.error().message);
  for (const std::string& gate : installation.options.settings.gates.ignored_names)
    remarks.push_back(
        fmt::format("the feature gate {} has no effect; it stays at Agones's default", gate));
  for (const char* gate : {"CountsAndLists", "SidecarContainers"}) {
    if (minor.value_or(kAgonesMinorVersion) < kAgonesMinorVersion &&
        ValueOf(variables, "FEATURE_GATES").find(gate) == std::string::npos)
      remarks.push_back(
          fmt::format("this Agones is older than 1.{}, whose defaults Scrim has; if {} is off in "
                      "it, turn it off in the values",
                      kAgonesMinorVersion, gate));
  }
  if (ParseBool(ValueOf(variables, "STACKDRIVER_EXPORTER")).value_or(false))
    remarks.emplace_back("Scrim exports its metrics only to Prometheus");
  for (const std::string& remark : remarks)
    installation.unsupported.push_back(FormatRemark(deployment, remark));
  const std::string sidecar = Split(ValueOf(variables, "SIDECAR_IMAGE"), '/').back();
  if (!sidecar.empty() && !sidecar.starts_with("agones-sdk") &&
      !sidecar.starts_with("scrim-sidecar"))
    installation.controller.dropped.emplace_back("a sidecar image of your own");
  if (installation.controller.host_network)
    installation.controller.dropped.emplace_back("hostNetwork");
  ReportDroppedSettings(deployment, installation.controller, installation);
  return {};
}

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

}  // namespace

bool ConcernsAgones(const Json& object) {
  return IsAgonesKind(object) || IsKind(object, kube::kServiceAccounts) ||
         (IsKind(object, kube::kDeployments) && kube::KeyOf(object).name.starts_with("agones-"));
}

Result<AgonesInstallation> InspectInstallation(const std::vector<Document>& dump) {
  AgonesInstallation installation;
  for (const Document& document : dump) {
    if (!IsKind(document.json, kube::kDeployments)) continue;
    const std::string name = kube::KeyOf(document.json).name;
    if (name == "agones-controller") {
      RETURN_IF_ERROR(ReadController(document, installation));
    } else if (kUnsupportedDeployments.contains(name) &&
               At(document.json, {"spec", "replicas"}) != 0) {
      installation.unsupported.push_back(FormatRemark(document, kUnsupportedDeployments.at(name)));
    }
  }

  const gameserver::GameServerSettings settings =
      installation.options.Load().value_or(installation.options.settings);
  const std::string& product_name = installation.options.cloud_product;
  ASSIGN_OR_RETURN(const auto* listing,
                   gameserver::FindProduct(product_name == gameserver::kDetectProduct
                                               ? gameserver::kGenericProduct
                                               : product_name));
  for (const Document& document : dump) {
    const kube::Key key = kube::KeyOf(document.json);
    const std::string ns = key.ns.empty() ? "default" : key.ns;
    if (IsKind(document.json, kube::kDeployments) && key.name == "agones-extensions") {
      RETURN_IF_ERROR(ReadExtensions(document, installation));
    } else if (IsAgonesKind(document.json)) {
      ++installation.agones_object_count;
      installation.namespaces.insert(ns);
      for (const auto& [path, message] :
           FindIncompatibilities(document.json, settings, *listing->product))
        installation.unsupported.push_back(
            FormatRemark(document, fmt::format("{}: {}", path, message)));
    } else if (IsKind(document.json, kube::kServiceAccounts) &&
               key.name == settings.sidecar.service_account) {
      installation.namespaces.insert(ns);
      ReadServiceAccount(document.json, ns, installation);
    }
  }
  return installation;
}

Json ChartValues(const AgonesInstallation& installation) {
  const app::GameServerOptions& options = installation.options;
  Json ranges = Json::object();
  for (const auto& [name, range] : options.additional_ranges)
    ranges[name] = {range.first, range.last};
  Json values = installation.controller.placement;
  // Zero replicas mean that the Deployment has been stopped for the takeover.
  if (installation.controller.replicas > 0)
    values["controller"]["replicas"] = installation.controller.replicas;
  if (installation.extensions.replicas > 0)
    values["apiserver"]["replicas"] = installation.extensions.replicas;
  for (const auto& [key, value] : installation.host_network_values.members())
    values["apiserver"][key] = value;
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
