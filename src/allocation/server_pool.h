#pragma once

#include <set>

#include "allocation/allocation_request.h"
#include "kube/informer.h"

namespace scrim::allocation {

/// The servers that can be allocated, indexed by namespace, state, label and node.
class ServerPool : NonCopyable {
 public:
  struct Selection {
    const model::GameServer* server = nullptr;  // Valid until the cache changes.
    /// If there is no server: fires when a write ends that may make one available.
    Signal<>* wait_for = nullptr;
  };

  /// The caches outlive it.
  ServerPool(kube::Informer<model::GameServer>& servers, kube::Informer<model::Node>& nodes);

  /// Breaks ties by name, or randomly if there is a `seed`. The same seed gives the same choice. A
  /// server on `avoided_node` is taken only if its selector has no other match.
  Selection Choose(const AllocationRequest& request, std::optional<std::uint64_t> seed,
                   const std::optional<std::string>& avoided_node);

  /// How many servers are being written to.
  std::size_t held_count() const { return held_.size(); }

  /// Keeps a server from being chosen while it is being changed to `after`.
  void Hold(const model::GameServer& before, const model::GameServer& after);
  void Release(const kube::Key& key);

  /// Excludes a server that has been deleted but is still in the cache.
  void ExcludeDeleted(const kube::Meta& server);

  /// Runs `handler` for each server that a change may have made available.
  Handle OnOffer(std::function<void(const kube::Key&)> handler) {
    return offered_.Subscribe(std::move(handler));
  }

  /// Whether the server matches the request, and is not held.
  bool IsFreeFor(const AllocationRequest& request, const kube::Key& key) const;

  bool IsNodeUsable(const std::string& node) const;

 private:
  using ServersByName = std::map<std::string, const model::GameServer*>;
  using ServersByNode = std::map<std::string, ServersByName>;
  /// A namespace, a state, and a label as `key=value`, or "" for all servers.
  using IndexKey = std::tuple<std::string, model::GameServerState, std::string>;

  struct NodeCounts {
    int allocated = 0;
    int ready = 0;
  };
  struct HeldServer {
    model::GameServer before;
    model::GameServer after;
    model::GameServer after_waiters;  // `after`, plus the changes of the requests that wait for it.
    Signal<> released;
  };

  void UpdateIndex(const model::GameServer& server, int change);
  void OnNodeChange(const model::Node* before, const model::Node* after);
  void UpdateNodeCounts(const model::GameServer& server, int change);
  const ServersByNode* SmallestIndexEntry(const std::string& ns,
                                          const ServerSelector& selector) const;
  const model::GameServer* BestServer(const AllocationRequest& request,
                                      const ServerSelector& selector,
                                      std::optional<std::uint64_t> seed,
                                      const std::optional<std::string>& avoided_node) const;
  const model::GameServer* BestServerOnNode(const ServersByName& servers,
                                            const AllocationRequest& request,
                                            const ServerSelector& selector,
                                            std::uint64_t random) const;

  const kube::Informer<model::GameServer>& servers_;
  const kube::Informer<model::Node>& nodes_;
  std::map<IndexKey, ServersByNode> index_;
  std::map<std::string, NodeCounts> node_counts_;  // By node.
  std::map<kube::Key, HeldServer> held_;
  std::set<kube::Key> excluded_;
  Signal<const kube::Key&> offered_;
  Handle changes_;
  Handle node_changes_;
};

}  // namespace scrim::allocation
