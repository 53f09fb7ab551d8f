#include "gameserver/cloud_product.h"

namespace scrim::gameserver::products::gke_autopilot {
namespace {

using model::PortPolicy;

/// Asks Autopilot for host ports in a range. Autopilot adds its choices to the Pod's annotation.
constexpr const char* kPortAssignmentAnnotation = "autopilot.gke.io/host-port-assignment";

/// Autopilot picks the real ports when the Pod is created. Until then each is its list position.
class PlaceholderPorts final : public PortAllocator {
 public:
  explicit PlaceholderPorts(PortRange range) : range_(range) {}

  Result<void> Assign(model::GameServer& server) override {
    std::vector<model::GamePort>& ports = server.spec.ports;
    if (std::ranges::none_of(ports, &model::GamePort::HasDynamicHostPort)) return {};
    // On Autopilot, Agones keeps the two halves of a TCPUDP port adjacent.
    int position = 0;
    for (model::GamePort& port : std::exchange(ports, {})) {
      ++position;
      if (port.HasDynamicHostPort()) port.host_port = position;
      std::ranges::move(model::SplitByProtocol({port}), std::back_inserter(ports));
    }
    Json patch;
    patch["metadata"]["annotations"][kPortAssignmentAnnotation] =
        Dump({{"min", range_.first}, {"max", range_.last}});
    Json pod = server.spec.pod_template;
    pod.Merge(patch);
    server.spec.pod_template = std::move(pod);
    return {};
  }

 private:
  PortRange range_;
};

class GkeAutopilot final : public CloudProduct {
 public:
  kube::Violations Validate(const model::GameServerSpec& spec,
                            const std::string& path) const override {
    kube::Violations found;
    if (spec.scheduling != model::Scheduling::kPacked)
      found.push_back({path + ".scheduling", "must be Packed on GKE Autopilot"});
    for (std::size_t i = 0; i < spec.ports.size(); ++i) {
      const model::GamePort& port = spec.ports[i];
      const std::string position = fmt::format("{}.ports[{}]", path, i);
      if (port.policy == PortPolicy::kStatic)
        found.push_back({position + ".portPolicy", "cannot be Static on GKE Autopilot"});
      if (port.range != model::kDefaultPortRange && port.policy != PortPolicy::kNone)
        found.push_back({position + ".range", "must be the default one on GKE Autopilot"});
    }
    return found;
  }

  void MutatePod(const model::GameServerSpec& spec, Json& pod) const override {
    // The label brings the Pod to our own webhook, once Autopilot's has picked the ports.
    if (std::ranges::count(spec.ports, PortPolicy::kPassthrough, &model::GamePort::policy) > 0)
      pod["metadata"]["labels"]["agones.dev/port"] = "autopilot-passthrough";
    pod["metadata"]["annotations"].SetIfMissing("autopilot.gke.io/primary-container",
                                                spec.container);
    Json& profile = pod["spec"]["securityContext"]["seccompProfile"];
    if (profile.is_null()) profile["type"] = "Unconfined";
  }

  std::unique_ptr<PortAllocator> NewPortAllocator(const PortRanges& ranges) const override {
    return std::make_unique<PlaceholderPorts>(ranges.at(model::kDefaultPortRange));
  }

  Result<void> SyncPorts(const model::GamePod& pod, model::GameServer& server) const override {
    const std::string text = ValueOf(pod.annotations, kPortAssignmentAnnotation);
    if (text.empty()) return {};
    const auto read = [&server](const Field& assignment) {
      for (model::GamePort& port : server.spec.ports) {
        if (!port.HasDynamicHostPort()) continue;
        port.host_port = assignment["portsAssigned"][std::to_string(port.host_port)].Int(
            port.host_port, 1, 65535);
        if (port.policy == PortPolicy::kPassthrough) port.container_port = port.host_port;
      }
    };
    const Result<Json> assignment = ParseJson(text);
    if (assignment && Decode(*assignment, read)) return {};
    return Fail("the Pod's annotation {} cannot be read: {}", kPortAssignmentAnnotation,
                Quote(text));
  }

  bool WaitsOnFreePorts() const override { return true; }
};

}  // namespace

ProductRegistration Describe() {
  static const GkeAutopilot kProduct;
  return {"gke-autopilot",
          {"workload-defaulter.config.common-webhooks.networking.gke.io",
           "sasecret-redacter.config.common-webhooks.networking.gke.io"},
          &kProduct};
}

}  // namespace scrim::gameserver::products::gke_autopilot
