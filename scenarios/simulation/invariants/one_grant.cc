#include "scenarios/simulation/invariants/allocation_selectors.h"
#include "scenarios/simulation/invariants/game_server_queries.h"
#include "scenarios/simulation/invariants/invariant.h"

namespace scrim::scenarios {
namespace {

/// Each reply consumes the write that has its token, and a write takes a server out of Ready, so no
/// two replies can share a Ready server.
class OneGrantInvariant final : public Invariant {
 public:
  std::string_view name() const override { return "one-grant"; }

  Result<void> AfterWrite(const fakes::StoreChange& change) override {
    if (!change.Is(model::kGameServers)) return {};
    // A deleted server's writes are kept for a while, as a reply may still be in flight.
    if (change.before == nullptr) deleted_servers_.Erase(change.key);
    if (change.after == nullptr) {
      const auto forgotten = deleted_servers_.Add(change.key);
      if (forgotten) writes_.erase(*forgotten);
    }
    if (StateOf(change.before) == "Allocated" && StateOf(change.after) != "Allocated") {
      for (auto& [token, write] : writes_[change.key])
        write.match_end_revision = std::min(write.match_end_revision, change.revision);
    }
    if (!IsAllocationWrite(change)) return {};
    const Strings tokens = AllocationTokensOf(change.after);
    const std::string& from = StateOf(change.before);
    if (kube::IsDeleting(change.before) || (from != "Ready" && from != "Allocated") ||
        StateOf(change.after) != "Allocated" || tokens.empty())
      return Fail("{} allocated {}, which was {}", change.user, change.key.ToString(), from);
    if (from == "Allocated" &&
        std::ranges::count(AllocationTokensOf(change.before), tokens.back()) > 0)
      return Fail("{} granted {} twice to one request", change.user, change.key.ToString());
    writes_[change.key][tokens.back()] = {change.before, change.after};
    return {};
  }

  Result<void> AfterAllocation(const AnsweredAllocation& allocation) override {
    if (allocation.state() != "Allocated") return {};
    const kube::Key key = allocation.server();
    const std::string& token =
        StringAt(*allocation.reply, {"metadata", "annotations", "scrim.dev/grant"});
    auto& writes = writes_[key];
    const auto found = writes.find(token);
    if (found == writes.end())
      return Fail("a reply names {}, and no write of its own allocated that", key.ToString());
    const AllocationWrite write = found->second;
    found->second.answered = true;
    if (allocation.idempotency_key().empty()) writes.erase(found);
    if (write.match_end_revision <= allocation.sent_at_revision)
      return Fail("a retry got {}, whose match was over", key.ToString());
    // A retry gets the server in its current state, whatever the retry's spec says.
    if (write.answered || ParseInt(kube::VersionOf(write.after)) <= allocation.sent_at_revision)
      return {};
    if (const Result<void> result = CheckReply(allocation, write); !result)
      return Fail("{} was allocated, but {}", key.ToString(), result.error().message);
    return {};
  }

 private:
  struct AllocationWrite {
    Json before;
    Json after;
    bool answered = false;
    std::uint64_t match_end_revision = std::numeric_limits<std::uint64_t>::max();
  };

  static Result<void> CheckRequestedChanges(const Json& spec, const Json& before,
                                            const Json& after) {
    for (const char* map : {"labels", "annotations"}) {
      for (const auto& [key, value] : At(spec, {"metadata", map}).members()) {
        if (At(after, {"metadata", map, key}) != value)
          return Fail("that write lacks the metadata");
      }
    }
    for (const auto& [name, action] : At(spec, {"counters"}).members()) {
      const Json& counter = At(after, {"status", "counters", name});
      if (counter.is_null() || !At(action, {"capacity"}).is_null()) continue;
      const std::int64_t count = IntegerAt(counter, {"count"});
      const std::int64_t asked =
          IntegerAt(action, {"amount"}) * (At(action, {"action"}) == "Decrement" ? -1 : 1);
      if (count - IntegerAt(before, {"status", "counters", name, "count"}) != asked && count != 0 &&
          count != IntegerAt(counter, {"capacity"}))
        return Fail("that write did not change the counter {} as asked", name);
    }
    for (const auto& [name, action] : At(spec, {"lists"}).members()) {
      const Json& values = At(after, {"status", "lists", name, "values"});
      const Json& added = At(action, {"addValues"});
      const Json& removed = At(action, {"deleteValues"});
      const bool had_room =
          removed.empty() &&
          std::ssize(values) < IntegerAt(after, {"status", "lists", name, "capacity"});
      const auto is_listed = [&values](const Json& value) { return ListContains(values, value); };
      if (std::ranges::any_of(removed.elements(), is_listed) ||
          (had_room && !std::ranges::all_of(added.elements(), is_listed)))
        return Fail("that write did not change the list {} as asked", name);
    }
    return {};
  }

  static Result<void> CheckReply(const AnsweredAllocation& allocation,
                                 const AllocationWrite& write) {
    if (!MatchesAnySelector(allocation.spec(), write.before)) return Fail("it met no selector");
    RETURN_IF_ERROR(CheckRequestedChanges(allocation.spec(), write.before, write.after));
    for (const char* field : {"address", "nodeName", "ports"}) {
      const Json& in_reply = At(*allocation.reply, {"status", field});
      const Json& stored = At(write.after, {"status", field});
      if (in_reply != stored && !(in_reply.empty() && stored.empty()))
        return Fail("the reply has another {}", field);
    }
    return {};
  }

  std::map<kube::Key, std::map<std::string, AllocationWrite>> writes_;  // By server and token.
  fakes::RecentSet<kube::Key> deleted_servers_;
};

}  // namespace

std::unique_ptr<Invariant> MakeOneGrantInvariant() { return std::make_unique<OneGrantInvariant>(); }

}  // namespace scrim::scenarios
