#include "xds/store.h"

#include <utility>

namespace scrim::xds {

void Store::Apply(const ResourceUpdate& update, const DeferredResources& deferred) {
  std::vector<ResourceId> changed;
  for (const auto& [id, resource] : update) {
    if (resource == nullptr) {
      if (resources_[id.type].erase(id.name) > 0) changed.push_back(id);
    } else if (ResourcePtr& stored = resources_[id.type][id.name];
               stored == nullptr || stored->hash != resource->hash) {
      stored = resource;
      changed.push_back(id);
    }
  }
  for (const auto& [id, build] : deferred) {
    deferred_[id.type][id] = build;
    changed.push_back(id);
  }
  const bool first_update = !ready_;
  ready_ = true;
  if (first_update || !changed.empty()) changed_.Emit(changed);
}

ResourcePtr Store::Find(ResourceType type, const std::string& name) const {
  const ResourcesByName& all = All(type);
  const auto found = all.find(name);
  return found == all.end() ? nullptr : found->second;
}

const ResourcesByName& Store::All(ResourceType type) const {
  for (const auto& [id, build] : deferred_[type]) resources_[type][id.name] = build();
  deferred_[type].clear();
  return resources_[type];
}

}  // namespace scrim::xds
