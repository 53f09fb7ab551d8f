#pragma once

#include <set>

#include "kube/selector.h"
#include "model/metadata_patch.h"
#include "model/priority.h"

namespace scrim::allocation {

inline const kube::Resource kAllocations{"allocation.agones.dev", "v1", "gameserverallocations",
                                         "GameServerAllocation"};

/// On a GameServerAllocation: a retry with the same value gets the same server.
inline constexpr const char* kIdempotencyKeyAnnotation = "scrim.dev/idempotency-key";

/// On a GameServerAllocation: how long it waits for a server if none matches.
inline constexpr const char* kWaitAnnotation = "scrim.dev/wait";

/// With the time for its write, a request then ends before kube-apiserver's limit of a minute.
inline constexpr Duration kMaxWait = 45s;

struct InclusiveRange {
  std::int64_t min = 0;
  std::int64_t max = std::numeric_limits<std::int64_t>::max();

  bool Contains(std::int64_t amount) const { return amount >= min && amount <= max; }
};

struct ServerSelector {
  struct CounterFilter {
    InclusiveRange count;
    InclusiveRange available;
  };
  struct ListFilter {
    std::string contains_value;  // Empty for any.
    InclusiveRange available;
  };

  kube::Selector labels;
  model::GameServerState state = model::GameServerState::kReady;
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
struct AllocationRequest {
  std::string ns;
  bool dry_run = false;         // A server is chosen, and nothing is written.
  std::string idempotency_key;  // Empty if there is none.
  Duration wait{};
  std::vector<ServerSelector> selectors;  // At least one; the first with a match wins.
  model::Scheduling scheduling = model::Scheduling::kPacked;
  model::Priorities priorities;
  model::MetadataPatch patch;
  std::map<std::string, CounterAction> counters;
  std::map<std::string, ListAction> lists;
  std::set<std::string> rejected_uids;  // Servers whose patch the API has rejected.

  bool Matches(const model::GameServer& server) const;
  bool SelectsAllocated() const;
  bool UsesCountersOrLists() const;
};

/// Reads a duration of up to kMaxWait.
Duration ReadWait(const Field& field);

/// Reads a GameServerAllocation. The caller sets the namespace.
AllocationRequest ReadAllocationRequest(const Field& object);

}  // namespace scrim::allocation
