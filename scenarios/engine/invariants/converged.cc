#include "gateway/inventory.h"
#include "scenarios/engine/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

Result<void> Compare(const fakes::FakeProxy& proxy, const xds::Update& fresh) {
  for (const auto& [id, resource] : fresh) {
    if (resource->only_by_name) continue;
    const auto& held = proxy.resources().held(id.type);
    const auto found = held.find(id.name);
    if (found == held.end() || found->second.bytes != resource->bytes) {
      return Fail("among the {} of {}, {} is {}", xds::NameOf(id.type), proxy.name(), id.name,
                  found == held.end() ? "missing" : "out of date");
    }
  }
  for (const xds::Type type : xds::kTypes) {
    for (const auto& [name, held] : proxy.resources().held(type)) {
      if (!fresh.contains({type, name}))
        return Fail("among the {} of {}, {} is left over", xds::NameOf(type), proxy.name(), name);
    }
  }
  return {};
}

class ConvergenceCheck final : public Invariant {
 public:
  explicit ConvergenceCheck(const Scene& scene) : scene_(scene) {}

  std::string_view name() const override { return "converged"; }

  Result<void> AtRest() override {
    gateway::Inventory inventory;
    for (const kube::Resource* resource :
         {&kube::kServices, &kube::kEndpointSlices, &kube::kEndpoints, &kube::kNodes,
          &model::kGameServers}) {
      for (const auto& [key, object] : scene_.store.All(*resource)) {
        Decode(*object, [&](const Field& field) { inventory.Add(field); });
      }
    }
    const std::map<kube::Key, gateway::Plan> plans = inventory.PlanAll(scene_.settings);
    const xds::Update fresh = gateway::TranslateAll(plans, scene_.settings);
    for (const auto& proxy : scene_.proxies) {
      RETURN_IF_ERROR(Compare(*proxy, fresh));
    }
    for (const auto& [key, plan] : plans) {
      if (plan.HasHosts() && inventory.services().contains(key) &&
          !inventory.services().at(key).annotations.contains(gateway::kReadyTimeAnnotation)) {
        return Fail("service {} has a host, but no ready time", key.ToString());
      }
    }
    return {};
  }

 private:
  Scene scene_;
};

}  // namespace

std::unique_ptr<Invariant> Converged(const Scene& scene) {
  return std::make_unique<ConvergenceCheck>(scene);
}

}  // namespace scrim::scenarios
