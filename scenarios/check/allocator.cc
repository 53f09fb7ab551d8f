#include "scenarios/check/allocator.h"

#include "base/flags.h"
#include "kube/meta.h"

namespace scrim::scenarios {
namespace {

constexpr const char* kAllocatorRoleLabel = "multicluster.agones.dev/role";

/// The fields of a Service's spec that the chart takes as they are.
const Strings kCarriedServiceFields{"allocateLoadBalancerNodePorts",
                                    "externalIPs",
                                    "externalTrafficPolicy",
                                    "internalTrafficPolicy",
                                    "ipFamilies",
                                    "ipFamilyPolicy",
                                    "loadBalancerClass",
                                    "loadBalancerIP",
                                    "loadBalancerSourceRanges",
                                    "ports",
                                    "sessionAffinity",
                                    "sessionAffinityConfig",
                                    "trafficDistribution",
                                    "type"};
/// Kubernetes keeps these in a Service that is updated without them.
const Strings kAssignedServiceFields{"clusterIP", "clusterIPs", "healthCheckNodePort"};

}  // namespace

Result<Json> AllocatorValues(const std::string& ns, const DeploymentSettings& settings) {
  std::int64_t rest_port = -1;
  std::int64_t grpc_port = -1;
  bool disable_mtls = false;
  bool disable_tls = false;
  Flags flags("agones-allocator", "");
  flags.Add("--http-port PORT", "", rest_port, -1, 65535);
  flags.FallBackToEnvironment("HTTP_PORT");
  flags.Add("--grpc-port PORT", "", grpc_port, -1, 65535);
  flags.FallBackToEnvironment("GRPC_PORT");
  flags.AddSwitch("--disable-mtls", "", disable_mtls);
  flags.FallBackToEnvironment("DISABLE_MTLS");
  flags.AddSwitch("--disable-tls", "", disable_tls);
  flags.FallBackToEnvironment("DISABLE_TLS");
  RETURN_IF_ERROR(flags.Parse({}, settings.variables));

  Strings arguments;
  for (const auto& [variable, flag] :
       StringMap{{"API_SERVER_QPS", "api-server-qps"},
                 {"API_SERVER_QPS_BURST", "api-server-qps-burst"},
                 {"HTTP_UNALLOCATED_STATUS_CODE", "http-unallocated-status-code"}}) {
    if (const std::string value = ValueOf(settings.variables, variable); !value.empty())
      arguments.push_back(fmt::format("--{}={}", flag, value));
  }
  return Json{{"enabled", true},
              {"namespace", ns},
              {"restPort", std::max<std::int64_t>(rest_port, 0)},
              {"grpcPort", std::max<std::int64_t>(grpc_port, 0)},
              {"disableMTLS", disable_mtls},
              {"disableTLS", disable_tls},
              {"generateTLS", false},
              {"generateClientTLS", false},
              {"args", arguments}};
}

bool LeadsToAllocator(const Json& service, const Json& allocator_values) {
  const auto is_served = [&allocator_values](const Json& port) {
    return port["targetPort"] == allocator_values["restPort"] ||
           port["targetPort"] == allocator_values["grpcPort"];
  };
  return allocator_values["namespace"] == kube::KeyOf(service).ns &&
         At(service, {"spec", "selector", kAllocatorRoleLabel}) == "allocator" &&
         std::ranges::all_of(At(service, {"spec", "ports"}).elements(), is_served);
}

ServiceSettings ReadServiceSettings(const Field& service) {
  ServiceSettings settings{.values = {{"name", service["metadata"]["name"].String()},
                                      {"annotations", OwnAnnotations(service.json())}}};
  const Field spec = service["spec"];
  for (const std::string& key : spec.Keys()) {
    const bool headless = key == "clusterIP" && spec[key].String() == "None";
    if (headless || std::ranges::count(kCarriedServiceFields, key) > 0) {
      settings.values[key] = spec[key].json();
    } else if (key != "selector" && std::ranges::count(kAssignedServiceFields, key) == 0) {
      settings.dropped.push_back(key);
    }
  }
  for (const std::string& label : spec["selector"].Keys()) {
    if (label != kAllocatorRoleLabel) settings.dropped.push_back("the selector " + label);
  }
  return settings;
}

Json OwnAnnotations(const Json& object) {
  Json annotations = Json::object();
  for (const auto& [key, value] : At(object, {"metadata", "annotations"}).members()) {
    if (key.find("helm.sh/") == std::string::npos && !key.starts_with("kubectl.kubernetes.io/"))
      annotations[key] = value;
  }
  return annotations;
}

}  // namespace scrim::scenarios
