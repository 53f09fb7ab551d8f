#pragma once

#include <map>
#include <string>

#include "model/feature_gates.h"
#include "model/game_server.h"
#include "sdk/encoding.h"

namespace scrim::sdk {

/// One version of the GameServer as games see it. Each encoding is computed once and cached.
class EncodedGameServer {
 public:
  EncodedGameServer(const model::GameServer& server, const model::FeatureGates& gates);

  const std::string& Encoded(Encoding encoding) const;

  std::size_t size() const { return Encoded({}).size(); }

 private:
  mutable std::map<Encoding, std::string> encoded_;
};

}  // namespace scrim::sdk
