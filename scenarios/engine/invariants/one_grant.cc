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
    // A reply may still be on its way when its server goes.
    if (change.before == nullptr) gone_.Erase(change.key);
    if (const auto forgotten = change.after == nullptr ? gone_.Add(change.key) : std::nullopt)
      writes_.erase(*forgotten);
    if (StateOf(change.before) == "Allocated" && StateOf(change.after) != "Allocated") {
      for (auto& [token, write] : writes_[change.key])
        write.over_at = std::min(write.over_at, change.revision);
    }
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
    found->second.answered = true;
    if (allocation.order.key.empty()) writes.erase(found);
    if (write.over_at <= allocation.sent_at_revision)
      return Fail("a retry got {}, whose match was over", key.ToString());
    // A retry gets the server as it is by then, whatever it asks for.
    if (write.answered || ParseInt(kube::VersionOf(*write.after)) <= allocation.sent_at_revision)
      return {};
    if (const Result<void> held = Check(allocation, write); !held)
      return Fail("{} was allocated, but {}", key.ToString(), held.error().message);
    return {};
  }

 private:
  struct Write {
    kube::ObjectPtr before;
    kube::ObjectPtr after;
    bool answered = false;
    std::uint64_t over_at = std::numeric_limits<std::uint64_t>::max();  // The end of its match.
  };

  static model::GameServer ServerOf(const kube::ObjectPtr& object) {
    return Typed(object, model::ReadGameServer).value_or(model::GameServer());
  }

  static Result<void> Check(const Allocation& allocation, const Write& write) {
    const model::GameServer before = ServerOf(write.before);
    const model::GameServer after = ServerOf(write.after);
    if (!allocation.order.Matches(before)) return Fail("it met no selector");
    if (!allocation.order.patch.IsOn(after)) return Fail("that write lacks the metadata");
    for (const auto& [name, action] : allocation.order.counters) {
      if (!before.status.counters.contains(name) || action.capacity) continue;
      const auto [count, capacity] = after.status.counters.at(name);
      if (count - before.status.counters.at(name).count != action.change && count != 0 &&
          count != capacity)
        return Fail("that write did not change the counter {} as asked", name);
    }
    for (const auto& [name, action] : allocation.order.lists) {
      if (!after.status.lists.contains(name)) continue;
      const auto& [capacity, values] = after.status.lists.at(name);
      const bool had_room = action.remove.empty() && std::ssize(values) < capacity;
      const auto held = [&values = values](const std::string& value) {
        return std::ranges::count(values, value) > 0;
      };
      if (std::ranges::any_of(action.remove, held) ||
          (had_room && !std::ranges::all_of(action.add, held)))
        return Fail("that write did not change the list {} as asked", name);
    }
    for (const char* field : {"address", "nodeName", "ports"}) {
      const Json& told = At(allocation.reply, {"status", field});
      const Json& stored = At(*write.after, {"status", field});
      if (told != stored && !(told.empty() && stored.empty()))
        return Fail("the reply has another {}", field);
    }
    return {};
  }

  std::map<kube::Key, std::map<std::string, Write>> writes_;  // By server and token.
  fakes::Recent<kube::Key> gone_;
};

}  // namespace

std::unique_ptr<Invariant> OneGrant() { return std::make_unique<GrantCheck>(); }

}  // namespace scrim::scenarios
