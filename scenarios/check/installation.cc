#include "scenarios/check/installation.h"

#include "base/flags.h"
#include "kube/meta.h"
#include "scenarios/check/objections.h"

namespace scrim::scenarios {
namespace {

constexpr std::int64_t kMinorVersion = 56;

/// Agones's Deployments that Scrim has no counterpart of.
const StringMap kMissingParts{
    {"agones-allocator",
     "Scrim has no allocator service; its clients must create GameServerAllocations"},
    {"agones-ping", "Scrim has no ping service; this one can stay, since it needs no controller"},
    {"agones-processor", "Scrim has no allocation processor; each replica of apiserver allocates"}};

bool IsOfAgones(const Json& object) {
  return Split(StringAt(object, {"apiVersion"}), '/')[0].ends_with("agones.dev");
}

bool IsKind(const Json& object, const kube::Resource& resource) {
  return StringAt(object, {"kind"}) == resource.kind;
}

StringMap ReadVariables(const Field& deployment) {
  StringMap variables;
  for (const Field& container : deployment["spec"]["template"]["spec"]["containers"].Items()) {
    for (const Field& variable : container["env"].Items())
      variables[variable["name"].String()] = variable["value"].String();
  }
  return variables;
}

Json ReadPlacement(const Field& deployment) {
  const Field pod = deployment["spec"]["template"];
  Json placement = Json::object();
  for (const char* key : {"nodeSelector", "priorityClassName", "tolerations"}) {
    if (pod["spec"][key].present()) placement[key] = pod["spec"][key].json();
  }
  for (const auto& [key, value] : pod["metadata"]["annotations"].Map()) {
    if (key.starts_with("prometheus.io/")) placement["podAnnotations"][key] = value;
  }
  return placement;
}

/// The 56 of `controller:1.56.0`, if the image's tag says.
std::optional<std::int64_t> ReadMinorVersion(const Field& deployment) {
  const std::vector<Field> containers =
      deployment["spec"]["template"]["spec"]["containers"].Items();
  if (containers.empty()) return std::nullopt;
  const Strings tag = Split(Split(Split(containers[0]["image"].String(), '@')[0], ':').back(), '.');
  return tag.size() >= 3 && tag[0] == "1" ? ParseInt(tag[1]) : std::nullopt;
}

void NoteAccount(const Json& account, const std::string& ns, Installation& installation) {
  for (const auto& [key, value] : At(account, {"metadata", "annotations"}).items()) {
    if (key.find("helm.sh/") == std::string::npos && !key.starts_with("kubectl.kubernetes.io/"))
      installation.account_annotations[ns][key] = value;
  }
}

std::string LineOn(const Document& document, std::string_view remark) {
  return fmt::format("{}: {} {}: {}", document.Place(),
                     Lowercase(StringAt(document.json, {"kind"})),
                     kube::KeyOf(document.json).ToString(), remark);
}

Result<void> ReadController(const Document& deployment, Installation& installation) {
  ASSIGN_OR_RETURN(const StringMap variables, deployment.As(ReadVariables));
  ASSIGN_OR_RETURN(installation.placement, deployment.As(ReadPlacement));
  ASSIGN_OR_RETURN(const std::optional<std::int64_t> minor, deployment.As(ReadMinorVersion));
  installation.has_controller = true;
  Flags flags("agones-controller", "");
  installation.options.AddTo(flags);
  Strings remarks;
  if (const auto parsed = flags.Parse({}, variables); !parsed)
    remarks = Split(parsed.error().message, '\n');
  if (const auto loaded = installation.options.Load(); !loaded)
    remarks.push_back(loaded.error().message);
  for (const std::string& gate : installation.options.settings.gates.others)
    remarks.push_back(
        fmt::format("the feature gate {} has no effect; it stays at Agones's default", gate));
  for (const char* gate : {"CountsAndLists", "SidecarContainers"}) {
    if (minor.value_or(kMinorVersion) < kMinorVersion &&
        ValueOf(variables, "FEATURE_GATES").find(gate) == std::string::npos)
      remarks.push_back(
          fmt::format("this Agones is older than 1.{}, whose defaults Scrim has; if {} is off in "
                      "it, turn it off in the values",
                      kMinorVersion, gate));
  }
  if (ParseBool(ValueOf(variables, "STACKDRIVER_EXPORTER")).value_or(false))
    remarks.emplace_back("Scrim exports its metrics only to Prometheus");
  for (const std::string& remark : remarks)
    installation.unsupported.push_back(LineOn(deployment, remark));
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
  return IsOfAgones(object) || IsKind(object, kube::kServiceAccounts) ||
         (IsKind(object, kube::kDeployments) && kube::KeyOf(object).name.starts_with("agones-"));
}

Result<Installation> Inspect(const std::vector<Document>& dump) {
  Installation installation;
  for (const Document& document : dump) {
    if (!IsKind(document.json, kube::kDeployments)) continue;
    const std::string name = kube::KeyOf(document.json).name;
    if (name == "agones-controller") {
      RETURN_IF_ERROR(ReadController(document, installation));
    } else if (kMissingParts.contains(name) && At(document.json, {"spec", "replicas"}) != 0) {
      installation.unsupported.push_back(LineOn(document, kMissingParts.at(name)));
    }
  }

  const gameserver::Settings settings =
      installation.options.Load().value_or(installation.options.settings);
  const std::string& named = installation.options.cloud_product;
  ASSIGN_OR_RETURN(const auto* listing, gameserver::FindProduct(named == gameserver::kDetectProduct
                                                                    ? gameserver::kGenericProduct
                                                                    : named));
  for (const Document& document : dump) {
    const kube::Key key = kube::KeyOf(document.json);
    const std::string ns = key.ns.empty() ? "default" : key.ns;
    if (IsOfAgones(document.json)) {
      ++installation.objects;
      installation.namespaces.insert(ns);
      for (const auto& [path, message] : ObjectionsTo(document.json, settings, *listing->product))
        installation.unsupported.push_back(LineOn(document, fmt::format("{}: {}", path, message)));
    } else if (IsKind(document.json, kube::kServiceAccounts) &&
               key.name == settings.sidecar.service_account) {
      installation.namespaces.insert(ns);
      NoteAccount(document.json, ns, installation);
    }
  }
  return installation;
}

Json ChartValues(const Installation& installation) {
  const app::GameServerOptions& options = installation.options;
  Json ranges = Json::object();
  for (const auto& [name, range] : options.additional_ranges)
    ranges[name] = {range.first, range.last};
  Json values = installation.placement;
  values["gameservers"] = {{"namespaces", installation.namespaces},
                           {"cloudProduct", options.cloud_product},
                           {"minPort", options.min_port},
                           {"maxPort", options.max_port},
                           {"additionalPortRanges", ranges},
                           {"featureGates", options.settings.gates.ToString()},
                           {"account", options.settings.sidecar.service_account},
                           {"accountAnnotations", installation.account_annotations},
                           {"args", SidecarFlags(options.settings.sidecar)}};
  return values;
}

}  // namespace scrim::scenarios
