#include "gateway/input_snapshot.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

Result<void> CompareProxyResources(const fakes::FakeProxy& proxy,
                                   const xds::ResourceUpdate& expected) {
  for (const auto& [id, resource] : expected) {
    if (resource->only_by_name) continue;
    const auto& held = proxy.resources().accepted(id.type);
    const auto found = held.find(id.name);
    if (found == held.end() || found->second.bytes != resource->bytes) {
      return Fail("among the {} of {}, {} is {}", xds::NameOf(id.type), proxy.name(), id.name,
                  found == held.end() ? "missing" : "out of date");
    }
  }
  for (const xds::ResourceType type : xds::kResourceTypes) {
    for (const auto& [name, held] : proxy.resources().accepted(type)) {
      if (!expected.contains({type, name}))
        return Fail("among the {} of {}, {} is left over", xds::NameOf(type), proxy.name(), name);
    }
  }
  return {};
}

class ConvergedInvariant final : public Invariant {
 public:
  explicit ConvergedInvariant(const InvariantContext& context) : context_(context) {}

  std::string_view name() const override { return "converged"; }

  Result<void> CheckSteadyState() override {
    gateway::InputSnapshot inputs;
    for (const kube::Resource* resource :
         {&kube::kServices, &kube::kEndpointSlices, &kube::kEndpoints, &kube::kNodes,
          &model::kGameServers}) {
      for (const auto& [key, object] : context_.store.All(*resource)) {
        Decode(object, [&](const Field& field) { inputs.Add(field); });
      }
    }
    const std::map<kube::Key, gateway::ServicePlan> plans =
        inputs.PlanAll(context_.gateway_settings);
    const xds::ResourceUpdate expected = gateway::TranslateAll(plans, context_.gateway_settings);
    for (const auto& proxy : context_.proxies) {
      RETURN_IF_ERROR(CompareProxyResources(*proxy, expected));
    }
    for (const auto& [key, plan] : plans) {
      if (plan.HasHosts() && inputs.services().contains(key) &&
          !inputs.services().at(key).annotations.contains(gateway::kReadyTimeAnnotation)) {
        return Fail("service {} has a host, but no ready time", key.ToString());
      }
    }
    return {};
  }

 private:
  InvariantContext context_;
};

}  // namespace

std::unique_ptr<Invariant> MakeConvergedInvariant(const InvariantContext& context) {
  return std::make_unique<ConvergedInvariant>(context);
}

}  // namespace scrim::scenarios
