#include "allocation/claim.h"

#include "allocation/apply_allocation.h"
#include "model/game_server_patch.h"

namespace scrim::allocation {

ClaimedServers ReadClaimedServers(const Json& list, const std::string& token,
                                  const std::function<bool(const model::GameServer&)>& usable) {
  ClaimedServers claims;
  for (const Json& object : At(list, {"items"}).elements()) {
    auto server = Decode(object, model::ReadGameServer);
    if (!server || server->Ended()) continue;  // It can never be allocated again.
    if (IsAllocatedWithToken(*server, token)) {
      claims.allocated = std::move(*server);
    } else if (!claims.to_allocate && usable(*server)) {
      claims.to_allocate = std::move(*server);
    } else {
      claims.to_withdraw = std::move(*server);
    }
  }
  if (claims.allocated && claims.to_allocate) {
    claims.to_withdraw = std::move(claims.to_allocate);
    claims.to_allocate.reset();
  }
  return claims;
}

kube::Request AddClaimPatch(const model::GameServer& server, const std::string& token) {
  model::GameServer after = server;
  after.labels[LabelOfToken(token)] = "";
  return model::PatchGameServer(server, after);
}

kube::Request WithdrawClaimPatch(const model::GameServer& server, const std::string& token) {
  model::GameServer after = server;
  after.labels.erase(LabelOfToken(token));
  return model::PatchGameServer(server, after);
}

}  // namespace scrim::allocation
