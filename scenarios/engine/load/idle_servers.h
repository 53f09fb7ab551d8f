#pragma once

#include "allocation/allocation_request.h"
#include "scenarios/engine/world.h"

namespace scrim::scenarios {

/// Counts the Ready servers that a request could get.
class IdleServers : NonCopyable {
 public:
  /// The arguments outlive it.
  IdleServers(World& world, const allocation::AllocationRequest& request)
      : world_(world), request_(request) {
    fakes::ObjectStore* store = world.store();
    if (store == nullptr) return;
    count_ = Count().value_or(0);
    changes_ = store->OnChangeOf(model::kGameServers, "", [this](const fakes::StoreChange& change) {
      if (change.key.ns != request_.ns) return;
      count_ += static_cast<int>(IsIdle(change.after)) - static_cast<int>(IsIdle(change.before));
    });
  }

  Result<int> Count() const {
    if (changes_) return count_;
    ASSIGN_OR_RETURN(const std::vector<Json> servers,
                     world_.Read(model::kGameServers, {.ns = request_.ns}));
    return std::ranges::count_if(servers, [this](const Json& server) { return IsIdle(server); });
  }

 private:
  bool IsIdle(const Json& object) const {
    if (StringAt(object, {"status", "state"}) != "Ready") return false;
    const auto server = TryDecode(object, model::ReadGameServer);
    return server != nullptr && std::ranges::any_of(request_.selectors, [&](const auto& selector) {
             return selector.Matches(*server);
           });
  }

  World& world_;
  const allocation::AllocationRequest& request_;
  int count_ = 0;  // Follows `changes_`, which only a simulation has.
  Handle changes_;
};

}  // namespace scrim::scenarios
