#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

/// A server remembers this many of its allocations.
constexpr int kMaxKeysPerServer = 64;

/// Checks both replies and the key labels that games see, since a reply may be lost.
class OneServerPerKeyInvariant final : public Invariant {
 public:
  explicit OneServerPerKeyInvariant(const InvariantContext& context) : context_(context) {}

  std::string_view name() const override { return "one-server-per-key"; }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    if (!change.Is(model::kGameServers)) return {};
    if (!IsAllocatedAndNotDeleting(change.after)) allocated_servers_.erase(change.key);
    if (!IsAllocationWrite(change) || !IsAllocatedAndNotDeleting(change.after)) return {};
    ++allocated_servers_[change.key].allocations;
    const Strings tokens = AllocationTokensOf(change.after);
    if (tokens.empty()) return {};
    const std::string label = model::kAllocationTokenLabelPrefix + tokens.back();
    if (At(change.after, {"metadata", "labels", label}).is_null()) return {};
    return RecordKey("the key of the label " + label, change.key);
  }

  Result<void> AfterAllocation(const AnsweredAllocation& allocation) override {
    if (allocation.idempotency_key().empty() || !allocated_servers_.contains(allocation.server()))
      return {};
    return RecordKey("the key " + Quote(allocation.idempotency_key()), allocation.server());
  }

 private:
  struct AllocatedServer {
    int allocations = 0;
    std::set<std::string> keys;
  };

  Result<void> RecordKey(const std::string& key, const kube::Key& server) {
    for (auto& [other, allocated] : allocated_servers_) {
      const auto found = allocated.keys.find(key);
      if (other == server || other.ns != server.ns || found == allocated.keys.end()) continue;
      if (!context_.UseExcuseIf(Excuse::kKeyForgotten, allocated.allocations > kMaxKeysPerServer))
        return Fail("{} got {}, while its server {} is still Allocated", key, server.ToString(),
                    other.name);
      allocated.keys.erase(found);
    }
    allocated_servers_[server].keys.insert(key);
    return {};
  }

  InvariantContext context_;
  std::map<kube::Key, AllocatedServer> allocated_servers_;
};

}  // namespace

std::unique_ptr<Invariant> MakeOneServerPerKeyInvariant(const InvariantContext& context) {
  return std::make_unique<OneServerPerKeyInvariant>(context);
}

}  // namespace scrim::scenarios
