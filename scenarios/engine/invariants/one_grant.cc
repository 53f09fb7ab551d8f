#include "scenarios/engine/invariants/allocation_request.h"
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
    const Strings tokens = GrantsOn(*change.after);
    const std::string& from = StateOf(change.before);
    if (kube::IsDeleting(*change.before) || (from != "Ready" && from != "Allocated") ||
        StateOf(change.after) != "Allocated" || tokens.empty())
      return Fail("{} allocated {}, which was {}", change.user, change.key.ToString(), from);
    if (from == "Allocated" && std::ranges::count(GrantsOn(*change.before), tokens.back()) > 0)
      return Fail("{} granted {} twice to one request", change.user, change.key.ToString());
    writes_[change.key][tokens.back()] = {change.before, change.after};
    return {};
  }

  Result<void> AfterAllocation(const Allocation& allocation) override {
    if (allocation.state() != "Allocated") return {};
    const kube::Key key = allocation.server();
    const std::string& token =
        StringAt(*allocation.reply, {"metadata", "annotations", "scrim.dev/grant"});
    auto& writes = writes_[key];
    const auto found = writes.find(token);
    if (found == writes.end())
      return Fail("a reply names {}, and no write of its own allocated that", key.ToString());
    const Write write = found->second;
    found->second.answered = true;
    if (allocation.key().empty()) writes.erase(found);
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

  static Result<void> CheckActions(const Json& spec, const Json& before, const Json& after) {
    for (const char* map : {"labels", "annotations"}) {
      for (const auto& [key, value] : At(spec, {"metadata", map}).items()) {
        if (At(after, {"metadata", map, key}) != value)
          return Fail("that write lacks the metadata");
      }
    }
    for (const auto& [name, action] : At(spec, {"counters"}).items()) {
      const Json& counter = At(after, {"status", "counters", name});
      if (counter.is_null() || !At(action, {"capacity"}).is_null()) continue;
      const std::int64_t count = AmountAt(counter, {"count"});
      const std::int64_t asked =
          AmountAt(action, {"amount"}) * (At(action, {"action"}) == "Decrement" ? -1 : 1);
      if (count - AmountAt(before, {"status", "counters", name, "count"}) != asked && count != 0 &&
          count != AmountAt(counter, {"capacity"}))
        return Fail("that write did not change the counter {} as asked", name);
    }
    for (const auto& [name, action] : At(spec, {"lists"}).items()) {
      const Json& values = At(after, {"status", "lists", name, "values"});
      const Json& added = At(action, {"addValues"});
      const Json& removed = At(action, {"deleteValues"});
      const bool had_room =
          removed.empty() &&
          std::ssize(values) < AmountAt(after, {"status", "lists", name, "capacity"});
      const auto held = [&values](const Json& value) { return ListHolds(values, value); };
      if (std::any_of(removed.begin(), removed.end(), held) ||
          (had_room && !std::all_of(added.begin(), added.end(), held)))
        return Fail("that write did not change the list {} as asked", name);
    }
    return {};
  }

  static Result<void> Check(const Allocation& allocation, const Write& write) {
    if (!MeetsASelector(allocation.spec(), *write.before)) return Fail("it met no selector");
    RETURN_IF_ERROR(CheckActions(allocation.spec(), *write.before, *write.after));
    for (const char* field : {"address", "nodeName", "ports"}) {
      const Json& told = At(*allocation.reply, {"status", field});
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
