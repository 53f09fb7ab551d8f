#include "scenarios/engine/simulated_world.h"

#include "v1alpha1/converters.h"

namespace scrim::scenarios {

SimulatedWorld::SimulatedWorld(const Scenario& scenario, std::uint64_t seed, Files& files,
                               Trace& trace)
    : simulation_({.controller = scenario.controller,
                   .games = scenario.games,
                   .kinds = scenario.kinds,
                   .node_pools = scenario.node_pools,
                   .webhooks = scenario.webhooks,
                   .allocator_service = std::ranges::any_of(scenario.steps, UsesAllocatorService),
                   .seed = seed,
                   .start = scenario.start,
                   .name = scenario.file},
                  files, trace) {}

kube::Api& SimulatedWorld::allocations(AllocationRoute via) {
  using enum allocator_service::Encoding;
  if (via == AllocationRoute::kApi) return api();
  return simulation_.allocator(via == AllocationRoute::kGrpc ? kProtobuf : kJson);
}

Result<std::vector<Json>> SimulatedWorld::Read(const kube::Resource& resource,
                                               const kube::Key& key) {
  if (const apiserver::VersionConverter* converter = v1alpha1::ConverterFor(resource)) {
    ASSIGN_OR_RETURN(std::vector<Json> objects, Read(converter->stored(), key));
    for (Json& object : objects) object = apiserver::ToServedObject(*converter, object);
    return objects;
  }
  if (key.name.empty()) return server().store().In(resource, key.ns);
  Json object = server().store().Find(resource, key);
  return object == nullptr ? std::vector<Json>() : std::vector{std::move(object)};
}

std::vector<const fakes::NodeGroup*> SimulatedWorld::node_groups() const {
  std::vector<const fakes::NodeGroup*> groups;
  for (const fakes::NodeGroup& group : simulation_.autoscaler().groups()) groups.push_back(&group);
  return groups;
}

std::vector<const Manifest*> SimulatedWorld::PrepareApply(const std::vector<Manifest>& manifests) {
  std::vector<const Manifest*> to_write;
  std::vector<Json> to_restore;
  for (const Manifest& manifest : manifests) {
    simulation_.cluster().endpoints.YieldToUser(manifest.object);
    if (kube::UidOf(manifest.object).empty()) {
      to_write.push_back(&manifest);
    } else {
      to_restore.push_back(manifest.object);
    }
  }
  simulation_.Restore(to_restore);
  return to_write;
}

}  // namespace scrim::scenarios
