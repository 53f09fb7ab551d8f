#include "fakes/fake_node_labels.h"

#include "kube/meta.h"

namespace scrim::fakes {

FakeNodeLabels::FakeNodeLabels(Runtime& runtime, ObjectStore& store, ApiFaults& faults)
    : faults_(faults), wire_(runtime) {
  for (const auto& [key, node] : store.All(kube::kNodes)) Send(key.name, node);
  wire_.Send([this] {
    synced_ = true;
    FollowFaults();
    on_sync_.Emit();
  });
  FollowFaults();
  fault_changes_ = faults.changed.Subscribe([this] { FollowFaults(); });
  store_changes_ = store.OnChange([this](const Change& change) {
    if (change.Is(kube::kNodes)) Send(change.key.name, change.after);
  });
}

const StringMap* FakeNodeLabels::Find(const std::string& node) const {
  const auto found = labels_.find(node);
  return found == labels_.end() ? nullptr : &found->second;
}

void FakeNodeLabels::Send(const std::string& node, const kube::ObjectPtr& object) {
  wire_.Send([this, node, object] {
    const auto known = labels_.extract(node);
    if (object != nullptr) labels_[node] = kube::LabelsOf(*object);
    if (!known || object == nullptr || known.mapped() != labels_[node]) on_change_.Emit(node);
  });
}

// A stalled watch does not hold up the first list.
void FakeNodeLabels::FollowFaults() {
  wire_.SetPaused(faults_.down > 0 || (synced_ && faults_.Stalls(kube::kNodes)));
}

}  // namespace scrim::fakes
