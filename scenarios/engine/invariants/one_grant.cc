#include "allocation/grant.h"
#include "scenarios/engine/invariants/invariant.h"
#include "scenarios/engine/invariants/server_change.h"

namespace scrim::scenarios {
namespace {

/// Each reply uses up the write that has its token, and a write takes a server out of Ready, so no
/// two replies can share a Ready server.
class GrantCheck final : public Invariant {
 public:
  std::string_view name() const override { return "one-grant"; }

  Result<void> AfterWrite(const fakes::Change& change) override {
    if (!change.Is(model::kGameServers)) return {};
    if (change.after == nullptr) Retire(change.key);
    if (!IsGrant(change)) return {};
    const Strings tokens = allocation::TokensOf(ServerOf(change.after));
    const model::GameServer before = ServerOf(change.before);
    const model::State from = before.status.state;
    if (before.meta.deleting ||
        (from != model::State::kReady && from != model::State::kAllocated) ||
        StateOf(change.after) != "Allocated" || tokens.empty())
      return Fail("{} allocated {}, which was {}", change.user, change.key.ToString(),
                  NameOf(from));
    if (allocation::IsGranted(before, tokens.back()))
      return Fail("{} granted {} twice to one request", change.user, change.key.ToString());
    writes_[change.key][tokens.back()] = {change.before, change.after};
    return {};
  }

  Result<void> AfterAllocation(const Allocation& allocation) override {
    const Json& reply = allocation.reply;
    if (StringAt(reply, {"status", "state"}) != "Allocated") return {};
    const kube::Key key{allocation.order.ns, StringAt(reply, {"status", "gameServerName"})};
    const std::string& token =
        StringAt(reply, {"metadata", "annotations", allocation::kGrantAnnotation});
    auto& writes = writes_[key];
    const auto found = writes.find(token);
    if (found == writes.end())
      return Fail("a reply names {}, and no write of its own allocated that", key.ToString());
    const Write write = found->second;
    if (allocation.order.key.empty()) writes.erase(found);
    if (!allocation.order.Matches(ServerOf(write.before)))
      return Fail("{} was allocated, though it met no selector", key.ToString());
    if (!allocation.order.patch.IsOn(ServerOf(write.after)))
      return Fail("the write that allocated {} lacks the metadata", key.ToString());
    for (const char* field : {"address", "nodeName", "ports"}) {
      const Json& told = At(reply, {"status", field});
      const Json& stored = At(*write.after, {"status", field});
      if (told != stored && !(told.empty() && stored.empty()))
        return Fail("the reply for {} has another {} than the server", key.ToString(), field);
    }
    return {};
  }

 private:
  struct Write {
    kube::ObjectPtr before;
    kube::ObjectPtr after;
  };

  static model::GameServer ServerOf(const kube::ObjectPtr& object) {
    return Typed(object, model::ReadGameServer).value_or(model::GameServer());
  }

  // A reply may still be on its way when its server goes.
  void Retire(const kube::Key& key) {
    gone_.push_back(key);
    if (gone_.size() <= kRemembered) return;
    if (std::ranges::count(gone_, gone_.front()) == 1) writes_.erase(gone_.front());
    gone_.pop_front();
  }

  std::map<kube::Key, std::map<std::string, Write>> writes_;  // By server and token.
  std::deque<kube::Key> gone_;
};

}  // namespace

std::unique_ptr<Invariant> OneGrant() { return std::make_unique<GrantCheck>(); }

}  // namespace scrim::scenarios
