#include "fakes/fake_node_labels.h"

#include "kube/meta.h"

namespace scrim::fakes {

FakeNodeLabels::FakeNodeLabels(Runtime& runtime, ObjectStore& store, ApiFaults& faults)
    : faults_(faults), channel_(runtime) {
  for (const auto& [key, node] : store.All(kube::kNodes)) Send(key.name, node);
  channel_.Send([this] {
    synced_ = true;
    PauseOrResumeForFaults();
    on_sync_.Emit();
  });
  PauseOrResumeForFaults();
  fault_changes_ = faults.changed.Subscribe([this] { PauseOrResumeForFaults(); });
  store_changes_ = store.OnChangeOf(
      kube::kNodes, "", [this](const StoreChange& change) { Send(change.key.name, change.after); });
}

const StringMap* FakeNodeLabels::Find(const std::string& node) const {
  const auto found = labels_.find(node);
  return found == labels_.end() ? nullptr : &found->second;
}

void FakeNodeLabels::Send(const std::string& node, const Json& object) {
  channel_.Send([this, node, object] {
    const auto known = labels_.extract(node);
    if (object != nullptr) labels_[node] = kube::LabelsOf(object);
    if (!known || object == nullptr || known.mapped() != labels_[node]) on_change_.Emit(node);
  });
}

// A stalled watch does not hold up the first list.
void FakeNodeLabels::PauseOrResumeForFaults() {
  channel_.SetPaused(faults_.down > 0 || (synced_ && faults_.Stalls(kube::kNodes)));
}

}  // namespace scrim::fakes
