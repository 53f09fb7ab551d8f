#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

/// A server remembers this many of its allocations.
constexpr int kKeysKept = 64;

/// It judges by replies, and by the key labels that games see, since a reply may be lost.
class KeyCheck final : public Invariant {
 public:
  explicit KeyCheck(const Scene& scene) : scene_(scene) {}

  std::string_view name() const override { return "one-server-per-key"; }

  Result<void> AfterWrite(const fakes::Change& change) override {
    if (!change.Is(model::kGameServers)) return {};
    if (!HostsMatch(change.after)) matches_.erase(change.key);
    if (!IsGrant(change) || !HostsMatch(change.after)) return {};
    ++matches_[change.key].allocations;
    const Strings tokens = GrantsOn(*change.after);
    if (tokens.empty()) return {};
    const std::string label = model::kGrantLabelPrefix + tokens.back();
    if (At(*change.after, {"metadata", "labels", label}).is_null()) return {};
    return Note("the key of the label " + label, change.key);
  }

  Result<void> AfterAllocation(const Allocation& allocation) override {
    if (allocation.key().empty() || !matches_.contains(allocation.server())) return {};
    return Note("the key " + Quote(allocation.key()), allocation.server());
  }

 private:
  /// Of a server that is Allocated.
  struct Match {
    int allocations = 0;
    std::set<std::string> keys;
  };

  Result<void> Note(const std::string& key, const kube::Key& server) {
    for (auto& [other, match] : matches_) {
      const auto found = match.keys.find(key);
      if (other == server || other.ns != server.ns || found == match.keys.end()) continue;
      if (!scene_.Excuses(Excuse::kKeyForgotten, match.allocations > kKeysKept))
        return Fail("{} got {}, while its server {} is still Allocated", key, server.ToString(),
                    other.name);
      match.keys.erase(found);
    }
    matches_[server].keys.insert(key);
    return {};
  }

  Scene scene_;
  std::map<kube::Key, Match> matches_;
};

}  // namespace

std::unique_ptr<Invariant> OneServerPerKey(const Scene& scene) {
  return std::make_unique<KeyCheck>(scene);
}

}  // namespace scrim::scenarios
