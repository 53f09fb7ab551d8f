#pragma once

#include <map>
#include <string>

#include "model/feature_gates.h"
#include "model/game_server.h"
#include "sdk/encoding.h"

namespace scrim::sdk {

/// One version of the GameServer as games see it. Each encoding is made once, for all who ask.
class Snapshot {
 public:
  Snapshot(const model::GameServer& server, const model::FeatureGates& gates);

  const std::string& As(Encoding encoding) const;

  std::size_t size() const { return As({}).size(); }

 private:
  mutable std::map<Encoding, std::string> encoded_;
};

}  // namespace scrim::sdk
