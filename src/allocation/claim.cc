#include "allocation/claim.h"

#include "allocation/grant.h"
#include "model/game_server_patch.h"

namespace scrim::allocation {

Claims ReadClaims(const Json& list, const std::string& token,
                  const std::function<bool(const model::GameServer&)>& usable) {
  Claims claims;
  for (const Json& object : At(list, {"items"})) {
    auto server = Decode(object, model::ReadGameServer);
    if (!server || server->Ended()) continue;  // It can never be allocated again.
    if (IsGranted(*server, token)) {
      claims.granted = std::move(*server);
    } else if (!claims.kept && usable(*server)) {
      claims.kept = std::move(*server);
    } else {
      claims.extra = std::move(*server);
    }
  }
  if (claims.granted && claims.kept) claims.extra = std::exchange(claims.kept, std::nullopt);
  return claims;
}

kube::Request Claim(const model::GameServer& server, const std::string& token) {
  model::GameServer after = server;
  after.labels[LabelOfToken(token)] = "";
  return model::PatchGameServer(server, after);
}

kube::Request WithdrawClaim(const model::GameServer& server, const std::string& token) {
  model::GameServer after = server;
  after.labels.erase(LabelOfToken(token));
  return model::PatchGameServer(server, after);
}

}  // namespace scrim::allocation
