#pragma once

#include "model/fleet.h"

namespace scrim::fleet {

using Servers = std::vector<const model::GameServer*>;

/// How many Ready and Allocated servers each node has, of any fleet.
using NodeLoads = std::map<std::string, int>;

/// For each node that is down, from when its idle servers are replaced.
using ReplacementTimes = std::map<std::string, Time>;

/// A GameServerSet and its servers.
struct Member {
  const model::GameServerSet* set = nullptr;
  Servers servers;
  /// By uid: servers that failed, and when each one's place may be filled again.
  std::map<std::string, Time> resting;
  std::optional<model::Trouble> trouble;  // Why those servers failed.
  bool backs_off = false;                 // Whether its servers keep failing.
  ReplacementTimes down_nodes;
};

/// All that one plan is made from: a Fleet with its sets, or one set that has no Fleet. Nothing in
/// it but a server is being deleted.
struct Family {
  const model::Fleet* fleet = nullptr;
  std::vector<Member> members;
  const NodeLoads* loads = nullptr;
  Time now;
  int may_create = 64;  // Servers, in this pass.
  bool may_create_set = true;
  std::optional<model::Trouble> refusal;  // Of the last creation.
};

/// Whether players may be on it. One without a state may have lost it to an edit.
inline bool IsBusy(const model::GameServer& server) {
  return !server.meta.deleting && (server.status.state == model::State::kAllocated ||
                                   server.status.state == model::State::kReserved ||
                                   server.status.state == model::State::kNone);
}

/// Whether it is Ready, or on its way there.
inline bool IsIdle(const model::GameServer& server) { return !server.Ended() && !IsBusy(server); }

inline bool WasAllocated(const model::GameServer& server) {
  return server.annotations.contains(model::kLastAllocatedAnnotation);
}

}  // namespace scrim::fleet
