#include "gameserver/cloud_product.h"

namespace scrim::gameserver::products::gke_autopilot {
namespace {

using model::PortPolicy;

/// Asks Autopilot for host ports in a range. On the Pod, it adds which it chose.
constexpr const char* kAssignment = "autopilot.gke.io/host-port-assignment";

/// Autopilot picks the real ports when the Pod is made. Until then each is its place in the list.
class Placeholders final : public PortAllocator {
 public:
  explicit Placeholders(PortRange range) : range_(range) {}

  Result<void> Assign(model::GameServer& server) override {
    std::vector<model::GamePort>& ports = server.spec.ports;
    if (std::ranges::none_of(ports, &model::GamePort::IsPicked)) return {};
    // Here Agones keeps the halves of a TCPUDP port side by side.
    int place = 0;
    for (model::GamePort& port : std::exchange(ports, {})) {
      ++place;
      if (port.IsPicked()) port.host_port = place;
      std::ranges::move(model::SplitByProtocol({port}), std::back_inserter(ports));
    }
    Json patch;
    patch["metadata"]["annotations"][kAssignment] =
        Dump({{"min", range_.first}, {"max", range_.last}});
    Json pod = *server.spec.pod_template;
    pod.merge_patch(patch);
    server.spec.pod_template = std::make_shared<const Json>(std::move(pod));
    return {};
  }

 private:
  PortRange range_;
};

class Autopilot final : public CloudProduct {
 public:
  kube::Violations Validate(const model::GameServerSpec& spec,
                            const std::string& path) const override {
    kube::Violations found;
    if (spec.scheduling != model::Scheduling::kPacked)
      found.push_back({path + ".scheduling", "must be Packed on GKE Autopilot"});
    for (std::size_t i = 0; i < spec.ports.size(); ++i) {
      const model::GamePort& port = spec.ports[i];
      const std::string place = fmt::format("{}.ports[{}]", path, i);
      if (port.policy == PortPolicy::kStatic)
        found.push_back({place + ".portPolicy", "cannot be Static on GKE Autopilot"});
      if (port.range != model::kDefaultPortRange && port.policy != PortPolicy::kNone)
        found.push_back({place + ".range", "must be the default one on GKE Autopilot"});
    }
    return found;
  }

  void MutatePod(const model::GameServerSpec& spec, Json& pod) const override {
    // The label brings the Pod to our own webhook, once Autopilot's has picked the ports.
    if (std::ranges::count(spec.ports, PortPolicy::kPassthrough, &model::GamePort::policy) > 0)
      pod["metadata"]["labels"]["agones.dev/port"] = "autopilot-passthrough";
    pod["metadata"]["annotations"].emplace("autopilot.gke.io/primary-container", spec.container);
    Json& profile = pod["spec"]["securityContext"]["seccompProfile"];
    if (profile.is_null()) profile["type"] = "Unconfined";
  }

  std::unique_ptr<PortAllocator> NewPortAllocator(const PortRanges& ranges) const override {
    return std::make_unique<Placeholders>(ranges.at(model::kDefaultPortRange));
  }

  Result<void> SyncPorts(const model::GamePod& pod, model::GameServer& server) const override {
    const std::string text = ValueOf(pod.annotations, kAssignment);
    if (text.empty()) return {};
    const auto read = [&server](const Field& assignment) {
      for (model::GamePort& port : server.spec.ports) {
        if (!port.IsPicked()) continue;
        port.host_port = assignment["portsAssigned"][std::to_string(port.host_port)].Int(
            port.host_port, 1, 65535);
        if (port.policy == PortPolicy::kPassthrough) port.container_port = port.host_port;
      }
    };
    const Result<Json> assignment = ParseJson(text);
    if (assignment && Decode(*assignment, read)) return {};
    return Fail("the Pod's annotation {} cannot be read: {}", kAssignment, Quote(text));
  }

  bool WaitsOnFreePorts() const override { return true; }
};

}  // namespace

ProductListing Describe() {
  static const Autopilot kProduct;
  return {"gke-autopilot",
          {"workload-defaulter.config.common-webhooks.networking.gke.io",
           "sasecret-redacter.config.common-webhooks.networking.gke.io"},
          &kProduct};
}

}  // namespace scrim::gameserver::products::gke_autopilot
