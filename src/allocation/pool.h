#pragma once

#include <set>

#include "allocation/order.h"
#include "kube/informer.h"

namespace scrim::allocation {

/// The servers that can be allocated, indexed by namespace, state, label and node.
class Pool : Pinned {
 public:
  struct Choice {
    const model::GameServer* server = nullptr;  // Good until the cache changes.
    /// With no server: the end of a write that is under way, which may yet leave one.
    Signal<>* wait_for = nullptr;
  };

  /// The caches outlive it.
  Pool(kube::Informer<model::GameServer>& servers, const kube::Informer<model::Node>& nodes);

  /// Equally good servers go by name, or with a `seed` by lot. The same seed draws the same lots.
  Choice Choose(const Order& order, std::optional<std::uint64_t> seed);

  /// Keeps a server from being chosen while it is being changed to `after`.
  void Hold(const model::GameServer& before, const model::GameServer& after);
  void Release(const kube::Key& key);

  /// Leaves out a server that has been deleted, though the cache still has it.
  void Forget(const kube::Meta& server);

  /// Whether servers on this node may be handed out.
  bool IsUsable(const std::string& node) const;

 private:
  using OnNode = std::map<std::string, const model::GameServer*>;  // By name.
  using Shelf = std::map<std::string, OnNode>;                     // By node.
  /// A namespace, a state, and `key=value` or nothing.
  using ShelfName = std::tuple<std::string, model::State, std::string>;

  struct Tally {
    int allocated = 0;
    int ready = 0;
  };
  struct Held {
    model::GameServer before;
    model::GameServer after;
    model::GameServer promised;  // As it will be when those who wait for it have had their turns.
    Signal<> released;
  };

  void File(const model::GameServer& server, int change);
  void Count(const model::GameServer& server, int change);
  const Shelf* ShelfFor(const std::string& ns, const ServerSelector& selector) const;
  const model::GameServer* Best(const Order& order, const ServerSelector& selector,
                                std::optional<std::uint64_t> seed) const;
  const model::GameServer* BestOn(const OnNode& servers, const Order& order,
                                  const ServerSelector& selector, std::uint64_t lot) const;

  const kube::Informer<model::GameServer>& servers_;
  const kube::Informer<model::Node>& nodes_;
  std::map<ShelfName, Shelf> shelves_;
  std::map<std::string, Tally> tallies_;  // By node.
  std::map<kube::Key, Held> held_;
  std::set<kube::Key> forgotten_;
  Handle changes_;
};

}  // namespace scrim::allocation
