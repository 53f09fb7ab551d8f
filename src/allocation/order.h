#pragma once

#include <set>

#include "kube/selector.h"
#include "model/metadata_patch.h"
#include "model/priority.h"

namespace scrim::allocation {

inline const kube::Resource kAllocations{"allocation.agones.dev", "v1", "gameserverallocations",
                                         "GameServerAllocation"};

/// On a GameServerAllocation: a retry with the same value gets the same server.
inline constexpr const char* kKeyAnnotation = "scrim.dev/idempotency-key";

/// Both ends belong to it.
struct Bounds {
  std::int64_t least = 0;
  std::int64_t most = std::numeric_limits<std::int64_t>::max();

  bool Contain(std::int64_t amount) const { return amount >= least && amount <= most; }
};

struct ServerSelector {
  struct CounterFilter {
    Bounds count;
    Bounds available;
  };
  struct ListFilter {
    std::string value;  // That it must hold, unless this is empty.
    Bounds available;
  };

  kube::Selector labels;
  model::State state = model::State::kReady;
  std::map<std::string, CounterFilter> counters;
  std::map<std::string, ListFilter> lists;

  bool Matches(const model::GameServer& server) const;
};

struct CounterAction {
  std::optional<std::int64_t> capacity;
  std::int64_t change = 0;
};

struct ListAction {
  std::optional<std::int64_t> capacity;
  Strings add;
  Strings remove;
};

/// What a GameServerAllocation asks for.
struct Order {
  std::string ns;
  std::string key;                        // Empty if it has none.
  std::vector<ServerSelector> selectors;  // At least one; the first with a match wins.
  model::Scheduling scheduling = model::Scheduling::kPacked;
  model::Priorities priorities;
  model::MetadataPatch patch;
  std::map<std::string, CounterAction> counters;
  std::map<std::string, ListAction> lists;
  std::set<std::string> refused;  // The uids of servers that the API would not change for it.

  bool Matches(const model::GameServer& server) const;
  bool TakesAllocated() const;
  bool UsesCountersOrLists() const;
};

/// Reads a GameServerAllocation, but for its namespace.
Order ReadOrder(const Field& object);

}  // namespace scrim::allocation
