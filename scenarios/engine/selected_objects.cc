#include "scenarios/engine/selected_objects.h"

#include "kube/meta.h"
#include "v1alpha1/converters.h"

namespace scrim::scenarios {

SelectedObjects::SelectedObjects(World& world, kube::Resource resource, std::string ns,
                                 kube::Selector selector, Test test)
    : world_(world),
      resource_(std::move(resource)),
      ns_(std::move(ns)),
      selector_(std::move(selector)),
      test_(std::move(test)) {
  if (world.store() == nullptr) return;
  const apiserver::VersionConverter* converter = v1alpha1::ConverterFor(resource_);
  const kube::Resource& stored = converter != nullptr ? converter->stored() : resource_;
  subscription_ = world.store()->OnChangeOf(stored, "", [this](const fakes::StoreChange& change) {
    if (change.key.ns == ns_) changed_.insert(change.key);
  });
}

Result<bool> SelectedObjects::Refresh() {
  if (!listed_ || world_.store() == nullptr) {
    ASSIGN_OR_RETURN(const std::vector<Json> objects, world_.Read(resource_, {.ns = ns_}));
    passing_.clear();
    failing_.clear();
    for (const Json& object : objects) Add(object);
    listed_ = true;
    return true;
  }
  bool passing_changed = false;
  for (const kube::Key& key : changed_) {
    ASSIGN_OR_RETURN(const std::vector<Json> found, world_.Read(resource_, key));
    failing_.erase(key);
    const bool passed = passing_.erase(key) > 0;
    const bool passes = !found.empty() && Add(found[0]);
    passing_changed = passing_changed || passed || passes;
  }
  changed_.clear();
  return passing_changed;
}

bool SelectedObjects::Add(const Json& object) {
  if (!selector_.requirements.empty() && !selector_.Matches(kube::LabelsOf(object))) return false;
  const bool passes = test_(object);
  fakes::Objects& group = passes ? passing_ : failing_;
  group[kube::KeyOf(object)] = object;
  return passes;
}

}  // namespace scrim::scenarios
