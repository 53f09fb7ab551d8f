#include "allocation/server_pool.h"

#include <cmath>

#include "allocation/apply_allocation.h"
#include "base/hash.h"

namespace scrim::allocation {
namespace {

using model::GameServer;
using model::GameServerState;

/// The server with the smallest rank is chosen.
struct ServerRank {
  bool cordoned = false;  // A match there would delay its drain.
  bool avoided = false;
  std::pair<int, int> emptiness;  // Of its node; equal for all unless scheduling is Packed.
  model::PrioritySortKey priority_key;
  double random_key = 0;
  std::string_view name;

  auto operator<=>(const ServerRank&) const = default;
};

/// The node with the smallest key is a random choice, weighted by each node's number of servers.
double WeightedRandomKey(std::uint64_t random, std::size_t servers) {
  return -std::log(std::ldexp(static_cast<double>(random) + 1, -64)) / static_cast<double>(servers);
}

}  // namespace

ServerPool::ServerPool(kube::Informer<GameServer>& servers, kube::Informer<model::Node>& nodes)
    : servers_(servers),
      nodes_(nodes),
      changes_(servers.OnChange([this](const GameServer* before, const GameServer* after) {
        if (before != nullptr && excluded_.erase(before->meta.key) == 0) UpdateIndex(*before, -1);
        if (after != nullptr) UpdateIndex(*after, 1);
      })),
      node_changes_(nodes.OnChange(std::bind_front(&ServerPool::OnNodeChange, this))) {
  for (const auto& [key, server] : servers.objects()) UpdateIndex(server, 1);
}

void ServerPool::UpdateIndex(const GameServer& server, int change) {
  const GameServerState state = server.status.state;
  if (server.meta.deleting ||
      (state != GameServerState::kReady && state != GameServerState::kAllocated))
    return;
  // A game can allocate itself before the controller has given its server an address.
  if (state == GameServerState::kAllocated && server.status.address.empty()) return;
  UpdateNodeCounts(server, change);
  const auto update_entry = [&](std::string label) {
    const auto entry = index_.try_emplace({server.meta.key.ns, state, std::move(label)}).first;
    ServersByName& on_node = entry->second[server.status.node];
    on_node[server.meta.key.name] = &server;
    if (change > 0) return;
    on_node.erase(server.meta.key.name);
    if (on_node.empty()) entry->second.erase(server.status.node);
    if (entry->second.empty()) index_.erase(entry);
  };
  update_entry("");
  for (const auto& [key, value] : server.labels) update_entry(fmt::format("{}={}", key, value));
  if (change > 0) offered_.Emit(server.meta.key);
}

void ServerPool::OnNodeChange(const model::Node* before, const model::Node* after) {
  if (before == nullptr || before->ready || after == nullptr || !after->ready) return;
  for (const auto& [key, server] : servers_.objects()) {
    if (server.status.node == after->meta.key.name) offered_.Emit(key);
  }
}

void ServerPool::UpdateNodeCounts(const GameServer& server, int change) {
  NodeCounts& counts = node_counts_[server.status.node];
  int& count = server.status.state == GameServerState::kAllocated ? counts.allocated : counts.ready;
  count += change;
  if (counts.allocated == 0 && counts.ready == 0) node_counts_.erase(server.status.node);
}

// The server counts as allocated at once, so that concurrent requests pack like sequential ones.
void ServerPool::Hold(const GameServer& before, const GameServer& after) {
  held_[before.meta.key] = {before, after, after};
  UpdateNodeCounts(after, 1);
}

void ServerPool::Release(const kube::Key& key) {
  const auto held = held_.extract(key);
  UpdateNodeCounts(held.mapped().after, -1);
  held.mapped().released.Emit();
  offered_.Emit(key);
}

bool ServerPool::IsFreeFor(const AllocationRequest& request, const kube::Key& key) const {
  const GameServer* server = held_.contains(key) ? nullptr : servers_.Find(key);
  return server != nullptr && request.Matches(*server) && IsNodeUsable(server->status.node);
}

void ServerPool::ExcludeDeleted(const kube::Meta& server) {
  const GameServer* cached = servers_.Find(server.key);
  if (cached != nullptr && cached->meta.uid == server.uid && excluded_.insert(server.key).second)
    UpdateIndex(*cached, -1);
}

ServerPool::Selection ServerPool::Choose(const AllocationRequest& request,
                                         std::optional<std::uint64_t> seed,
                                         const std::optional<std::string>& avoided_node) {
  for (const ServerSelector& selector : request.selectors) {
    if (const GameServer* best = BestServer(request, selector, seed, avoided_node)) return {best};
    // A held server that will match after its write is preferred to a later selector's match.
    for (auto& [key, held] : held_) {
      if (!request.Matches(held.after_waiters) || !selector.Matches(held.after_waiters)) continue;
      ApplyAllocation(request, "promised", Time(), held.after_waiters);
      return {.wait_for = &held.released};
    }
  }
  for (auto& [key, held] : held_) {
    if (request.Matches(held.before) || request.Matches(held.after))
      return {.wait_for = &held.released};
  }
  return {};
}

/// Of the index entries that contain every match, the one with the fewest nodes; null if no server
/// can match.
const ServerPool::ServersByNode* ServerPool::SmallestIndexEntry(
    const std::string& ns, const ServerSelector& selector) const {
  Strings labels;
  for (const auto& [key, op, values] : selector.labels.requirements) {
    if (op == kube::Selector::Operator::kIn && values.size() == 1)
      labels.push_back(fmt::format("{}={}", key, values[0]));
  }
  if (labels.empty()) labels.emplace_back();
  const ServersByNode* smallest = nullptr;
  for (std::string& label : labels) {
    const auto entry = index_.find({ns, selector.state, std::move(label)});
    if (entry == index_.end()) return nullptr;
    if (smallest == nullptr || entry->second.size() < smallest->size()) smallest = &entry->second;
  }
  return smallest;
}

const GameServer* ServerPool::BestServer(const AllocationRequest& request,
                                         const ServerSelector& selector,
                                         std::optional<std::uint64_t> seed,
                                         const std::optional<std::string>& avoided_node) const {
  const ServersByNode* entry = SmallestIndexEntry(request.ns, selector);
  if (entry == nullptr) return nullptr;
  const GameServer* best = nullptr;
  ServerRank best_rank;
  for (const auto& [node, servers] : *entry) {
    const std::uint64_t random = seed ? Hash(node, *seed) : 0;
    const model::Node* known = nodes_.Find({.name = node});
    ServerRank rank{.cordoned = known != nullptr && known->cordoned(),
                    .avoided = node == avoided_node,
                    .random_key = seed ? WeightedRandomKey(random, servers.size()) : 0};
    if (request.scheduling == model::Scheduling::kPacked)
      rank.emptiness = {-node_counts_.at(node).allocated, -node_counts_.at(node).ready};
    // The rank so far is a lower bound for each of the node's servers.
    if ((best != nullptr && best_rank < rank) || !IsNodeUsable(node)) continue;

    const GameServer* server = BestServerOnNode(servers, request, selector, random);
    if (server == nullptr) continue;
    rank.priority_key = model::PrioritySortKeyOf(*server, request.priorities);
    if (!seed) rank.name = server->meta.key.name;
    if (best == nullptr || rank < best_rank) {
      best = server;
      best_rank = std::move(rank);
    }
  }
  return best;
}

/// Among equally good servers, takes the first at or after the index `random % size`.
const GameServer* ServerPool::BestServerOnNode(const ServersByName& servers,
                                               const AllocationRequest& request,
                                               const ServerSelector& selector,
                                               std::uint64_t random) const {
  const GameServer* best = nullptr;
  auto entry = std::next(servers.begin(), random % servers.size());
  for (std::size_t left = servers.size(); left > 0; --left, ++entry) {
    if (entry == servers.end()) entry = servers.begin();
    const GameServer& server = *entry->second;
    if (!selector.Matches(server) || held_.contains(server.meta.key) ||
        request.rejected_uids.contains(server.meta.uid))
      continue;
    if (request.priorities.empty()) return &server;
    if (best == nullptr || model::PrioritySortKeyOf(server, request.priorities) <
                               model::PrioritySortKeyOf(*best, request.priorities))
      best = &server;
  }
  return best;
}

// A development server has no Node.
bool ServerPool::IsNodeUsable(const std::string& node) const {
  const model::Node* known = nodes_.Find({.name = node});
  return known == nullptr || known->ready;
}

}  // namespace scrim::allocation
