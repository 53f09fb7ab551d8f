#pragma once

#include "allocation/allocation_request.h"
#include "kube/api.h"

namespace scrim::allocation {

// How replicas agree on one server for an idempotency key, although no write spans two objects.
//
// A replica first claims a server, by giving it the key's label and nothing else. It then lists the
// servers with that label, and allocates one only if the list has no other; any other claim is
// withdrawn first. Each write is conditional on the listed version. Of two replicas with two
// claims, the one that lists later sees both, so at most one claim is allocated. Every replica
// picks the same claim from a list, so they finish each other's work, also after a crash.

/// The servers that have the label of one idempotency key.
struct ClaimedServers {
  std::optional<model::GameServer> allocated;
  std::optional<model::GameServer> to_allocate;  // Set only if none is allocated.
  std::optional<model::GameServer> to_withdraw;
};

/// `usable` says whether a server can be allocated for the request.
ClaimedServers ReadClaimedServers(const Json& list, const std::string& token,
                                  const std::function<bool(const model::GameServer&)>& usable);

kube::Request AddClaimPatch(const model::GameServer& server, const std::string& token);
kube::Request WithdrawClaimPatch(const model::GameServer& server, const std::string& token);

}  // namespace scrim::allocation
