#include "scenarios/check/installation.h"

#include "base/flags.h"
#include "base/url.h"
#include "kube/meta.h"
#include "scenarios/check/allocator.h"
#include "scenarios/check/incompatibilities.h"

namespace scrim::scenarios {
namespace {

/// Scrim follows Agones 1.60, whose gates have had the same defaults since 1.56.
constexpr std::int64_t kAgonesMinorVersion = 60;
constexpr std::int64_t kFirstMinorWithSameDefaults = 56;

/// Of the gates that model::FeatureGates does not hold.
const std::set<std::string> kGatesOnByDefault{"AutopilotPassthroughPort",
                                              "DisableResyncOnSDKServer",
                                              "GKEAutopilotExtendedDurationPods",
                                              "PortPolicyNone",
                                              "PortRanges",
                                              "RollingUpdateFix"};

/// The remark on each of Agones's Deployments that has no counterpart in Scrim.
const StringMap kUnsupportedDeployments{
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
  if (const Json annotations = OwnAnnotations(account); !annotations.empty())
    installation.account_annotations[ns] = annotations;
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

/// The chart gives these to every component as Agones's controller has them.
void DropDifferingVariables(const AgonesInstallation& installation, DeploymentSettings& settings) {
  for (const char* name : {"CLOUD_PRODUCT", "FEATURE_GATES"}) {
    if (installation.has_controller && settings.variables.contains(name) &&
        settings.variables[name] != ValueOf(installation.controller.variables, name))
      settings.dropped.push_back(fmt::format("{}, which differs from the controller's,", name));
  }
}

/// Scrim behaves as Agones does by default for each gate that it does not know.
Strings GateRemarks(const AgonesInstallation& installation) {
  const StringMap given =
      ParseQuery(ValueOf(installation.controller.variables, "FEATURE_GATES")).value_or(StringMap());
  Strings remarks;
  for (const std::string& gate : installation.options.settings.gates.ignored_names) {
    if (ParseBool(ValueOf(given, gate)) != kGatesOnByDefault.contains(gate))
      remarks.push_back(
          fmt::format("the feature gate {} has no effect; it stays at Agones's default", gate));
  }
  return remarks;
}

Result<void> ReadExtensions(const Document& deployment, AgonesInstallation& installation) {
  ASSIGN_OR_RETURN(installation.extensions, deployment.As(ReadDeploymentSettings));
  installation.has_extensions = true;
  DeploymentSettings& settings = installation.extensions;
  DropDifferingVariables(installation, settings);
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
  std::ranges::copy(GateRemarks(installation), std::back_inserter(remarks));
  for (const char* gate : {"CountsAndLists", "SidecarContainers"}) {
    if (minor.value_or(kAgonesMinorVersion) < kFirstMinorWithSameDefaults &&
        ValueOf(variables, "FEATURE_GATES").find(gate) == std::string::npos)
      remarks.push_back(
          fmt::format("this Agones is older than 1.{}, whose defaults Scrim has; if {} is off in "
                      "it, turn it off in the values",
                      kFirstMinorWithSameDefaults, gate));
  }
  if (minor > kAgonesMinorVersion)
    installation.notes.push_back(FormatRemark(
        deployment,
        fmt::format("this Agones is newer than 1.{}, which Scrim follows; read its release notes",
                    kAgonesMinorVersion)));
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

/// Agones's chart has one Service for matchmakers. Any other stays as it is, and goes on working.
const Document* FindAllocatorService(const std::vector<Document>& dump, const Json& values) {
  const Document* found = nullptr;
  for (const Document& document : dump) {
    if (!IsKind(document.json, kube::kServices) || !LeadsToAllocator(document.json, values))
      continue;
    if (found == nullptr || At(document.json, {"metadata", "labels", "component"}) == "allocator")
      found = &document;
  }
  return found;
}

Result<void> ReadAllocator(const Document& deployment, const std::vector<Document>& dump,
                           AgonesInstallation& installation) {
  ASSIGN_OR_RETURN(installation.allocator, deployment.As(ReadDeploymentSettings));
  DeploymentSettings& settings = installation.allocator;
  const Result<Json> values = AllocatorValues(kube::KeyOf(deployment.json).ns, settings);
  if (!values) return Fail("{}", FormatRemark(deployment, values.error().message));
  installation.allocator_values = *values;
  if (settings.host_network) settings.dropped.emplace_back("hostNetwork");
  DropDifferingVariables(installation, settings);
  ReportDroppedSettings(deployment, settings, installation);

  const Document* service = FindAllocatorService(dump, *values);
  if (service == nullptr) {
    installation.unsupported.push_back(FormatRemark(
        deployment, "the input lacks its Service, whose settings are therefore not carried over"));
    return {};
  }
  ASSIGN_OR_RETURN(const ServiceSettings carried, service->As(ReadServiceSettings));
  installation.allocator_values["service"] = carried.values;
  ReportDroppedSettings(*service, {.dropped = carried.dropped}, installation);
  return {};
}

}  // namespace

bool ConcernsAgones(const Json& object) {
  return IsAgonesKind(object) || IsKind(object, kube::kServiceAccounts) ||
         IsKind(object, kube::kServices) ||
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
    } else if (IsKind(document.json, kube::kDeployments) && key.name == "agones-allocator" &&
               At(document.json, {"spec", "replicas"}) != 0) {
      RETURN_IF_ERROR(ReadAllocator(document, dump, installation));
    } else if (IsAgonesKind(document.json)) {
      ++installation.agones_object_count;
      installation.namespaces.insert(ns);
      for (const kube::Violation& violation :
           FindIncompatibilities(document.json, settings, *listing->product))
        installation.unsupported.push_back(
            FormatRemark(document, fmt::format("{}: {}", violation.path, violation.message)));
    } else if (IsKind(document.json, kube::kServiceAccounts) &&
               key.name == settings.sidecar.service_account) {
      installation.namespaces.insert(ns);
      ReadServiceAccount(document.json, ns, installation);
    }
  }
  return installation;
}

}  // namespace scrim::scenarios
