#include "xds/store.h"

#include <utility>

namespace scrim::xds {

void Store::Apply(const Update& update) {
  std::vector<Id> changed;
  for (const auto& [id, resource] : update) {
    if (resource == nullptr) {
      if (resources_[id.type].erase(id.name) > 0) changed.push_back(id);
    } else if (ResourcePtr& held = resources_[id.type][id.name];
               held == nullptr || held->hash != resource->hash) {
      held = resource;
      changed.push_back(id);
    }
  }
  if (!std::exchange(ready_, true) || !changed.empty()) changed_.Emit(changed);
}

ResourcePtr Store::Find(Type type, const std::string& name) const {
  const auto found = resources_[type].find(name);
  return found == resources_[type].end() ? nullptr : found->second;
}

}  // namespace scrim::xds
