#pragma once

#include <map>

#include "fakes/kube/faulty_api.h"
#include "fakes/kube/object_store.h"
#include "fakes/runtime/ordered_channel.h"
#include "locality/node_labels.h"

namespace scrim::fakes {

/// The labels of the fake API's Nodes, after a network delay. Changes are held back while the API
/// is down or Node watches are stalled.
class FakeNodeLabels final : public locality::NodeLabels {
 public:
  FakeNodeLabels(Runtime& runtime, ObjectStore& store, ApiFaults& faults);

  bool synced() const override { return synced_; }
  Handle OnSync(Task task) override { return on_sync_.Subscribe(std::move(task)); }
  const StringMap* Find(const std::string& node) const override;
  Handle OnChange(std::function<void(const std::string& node)> handler) override {
    return on_change_.Subscribe(std::move(handler));
  }

 private:
  void Send(const std::string& node, const Json& object);
  void PauseOrResumeForFaults();

  const ApiFaults& faults_;
  std::map<std::string, StringMap> labels_;
  bool synced_ = false;
  Signal<> on_sync_;
  Signal<const std::string&> on_change_;
  OrderedChannel channel_;
  Handle store_changes_;
  Handle fault_changes_;
};

}  // namespace scrim::fakes
