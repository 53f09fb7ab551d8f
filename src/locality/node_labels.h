#pragma once

#include <functional>
#include <string>

#include "base/runtime.h"
#include "base/text.h"

namespace scrim::locality {

/// The labels of the cluster's nodes, as last seen. Callbacks run on the event loop.
class NodeLabels : NonCopyable {
 public:
  virtual ~NodeLabels() = default;

  /// Whether all nodes have been seen. Until then, Find may miss some.
  virtual bool synced() const = 0;
  virtual Handle OnSync(Task task) = 0;

  /// Null for an unknown node. The pointer is valid until the next turn of the loop.
  virtual const StringMap* Find(const std::string& node) const = 0;

  /// `handler` runs when a node is added or deleted, or its labels change.
  virtual Handle OnChange(std::function<void(const std::string& node)> handler) = 0;
};

}  // namespace scrim::locality
