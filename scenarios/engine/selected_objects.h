#pragma once

#include <functional>
#include <set>

#include "fakes/kube/object_store.h"
#include "kube/selector.h"
#include "scenarios/engine/world.h"

namespace scrim::scenarios {

/// The objects of one kind and namespace that match a label selector, split by whether they pass a
/// test. In a simulation, only the objects that change are read and tested again.
class SelectedObjects : NonCopyable {
 public:
  using Test = std::function<bool(const Json& object)>;

  SelectedObjects(World& world, kube::Resource resource, std::string ns, kube::Selector selector,
                  Test test);

  /// Catches up with the world. Returns whether passing() may have changed.
  Result<bool> Refresh();

  const fakes::Objects& passing() const { return passing_; }
  const fakes::Objects& failing() const { return failing_; }

 private:
  /// Returns whether the object is among passing().
  bool Add(const Json& object);

  World& world_;
  kube::Resource resource_;
  std::string ns_;
  kube::Selector selector_;
  Test test_;
  fakes::Objects passing_;
  fakes::Objects failing_;
  bool listed_ = false;
  std::set<kube::Key> changed_;
  Handle subscription_;
};

}  // namespace scrim::scenarios
