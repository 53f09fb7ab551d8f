#pragma once

#include "allocation/order.h"
#include "kube/api.h"

namespace scrim::allocation {

// How replicas agree on one server for an idempotency key, though no write spans two objects.
//
// A replica first claims a server, by giving it the key's label and nothing else. It then lists the
// servers with that label, and allocates one only if the list has no other; any other claim is
// withdrawn first. Each write is conditional on the listed version. Of two replicas with two
// claims, the one that lists later sees both, so at most one claim becomes a grant. Every replica
// keeps the same claim of a list, so they finish each other's work, also after a crash.

/// The servers that a list by a key's label gives.
struct Claims {
  std::optional<model::GameServer> granted;
  std::optional<model::GameServer> kept;   // If none is granted, the claim to allocate.
  std::optional<model::GameServer> extra;  // One that is to be withdrawn.
};

/// `usable` says whether the request can have a server.
Claims ReadClaims(const Json& list, const std::string& token,
                  const std::function<bool(const model::GameServer&)>& usable);

kube::Request Claim(const model::GameServer& server, const std::string& token);
kube::Request WithdrawClaim(const model::GameServer& server, const std::string& token);

}  // namespace scrim::allocation
