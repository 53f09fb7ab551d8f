#pragma once

#include "kube/informer.h"
#include "locality/node_labels.h"
#include "model/node.h"

namespace scrim::locality {

/// NodeLabels from a watch on all Nodes.
class WatchedNodeLabels final : public NodeLabels {
 public:
  WatchedNodeLabels(Env env, kube::Api& api);

  bool synced() const override { return nodes_.synced(); }
  Handle OnSync(Task task) override { return nodes_.OnSync(std::move(task)); }
  const StringMap* Find(const std::string& node) const override;
  Handle OnChange(std::function<void(const std::string& node)> handler) override;

 private:
  kube::Informer<model::Node> nodes_;
};

}  // namespace scrim::locality
