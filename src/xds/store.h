#pragma once

#include <functional>
#include <map>
#include <vector>

#include "base/signal.h"
#include "xds/resource.h"

namespace scrim::xds {

using Resources = std::map<std::string, ResourcePtr>;

/// Resources that change together. Null removes one.
using Update = std::map<Id, ResourcePtr>;

/// What every client should have.
class Store : Pinned {
 public:
  /// Afterwards, all that a resource needs must be in the Store.
  void Apply(const Update& update);

  /// False before the first update. An empty answer then would tell clients to delete everything.
  bool ready() const { return ready_; }

  /// Null if there is none.
  ResourcePtr Find(Type type, const std::string& name) const;
  const Resources& All(Type type) const { return resources_[type]; }

  /// Runs after the first update, and after each that changed something.
  Handle OnChange(std::function<void(const std::vector<Id>&)> handler) {
    return changed_.Subscribe(std::move(handler));
  }

 private:
  PerType<Resources> resources_;
  bool ready_ = false;
  Signal<const std::vector<Id>&> changed_;
};

}  // namespace scrim::xds
