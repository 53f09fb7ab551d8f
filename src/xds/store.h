#pragma once

#include <functional>
#include <map>
#include <vector>

#include "base/signal.h"
#include "xds/resource.h"

namespace scrim::xds {

using ResourcesByName = std::map<std::string, ResourcePtr>;

/// Resources that change together. Null removes one.
using ResourceUpdate = std::map<ResourceId, ResourcePtr>;

/// Changed resources that are costly to build. Each is built when it is first read, so the changes
/// between two reads cost one build. A function must stay callable until then, or until it is
/// replaced.
using DeferredResources = std::map<ResourceId, std::function<ResourcePtr()>>;

/// The current resources, which every client should have.
class Store : NonCopyable {
 public:
  /// After the update, every dependency of every resource must be in the Store.
  void Apply(const ResourceUpdate& update, const DeferredResources& deferred = {});

  /// False before the first update. An empty response then would tell clients to delete everything.
  bool ready() const { return ready_; }

  /// Null if there is none.
  ResourcePtr Find(ResourceType type, const std::string& name) const;
  const ResourcesByName& All(ResourceType type) const;

  /// Runs after the first update, and after each that changed something.
  Handle OnChange(std::function<void(const std::vector<ResourceId>&)> handler) {
    return changed_.Subscribe(std::move(handler));
  }

 private:
  mutable PerType<ResourcesByName> resources_;
  mutable PerType<DeferredResources> deferred_;
  bool ready_ = false;
  Signal<const std::vector<ResourceId>&> changed_;
};

}  // namespace scrim::xds
