#include "model/pinned_ports.h"

#include "model/game_server_patch.h"

namespace scrim::model {

void PinPorts(GameServer& server) {
  server.annotations[kPinnedPortsAnnotation] = Dump(PortsJson(server.spec.ports));
}

std::optional<std::vector<GamePort>> PortsToRestore(const GameServer& server) {
  const auto pinned = server.annotations.find(kPinnedPortsAnnotation);
  if (pinned == server.annotations.end()) return std::nullopt;
  if (pinned->second == Dump(PortsJson(server.spec.ports))) return std::nullopt;
  const Json written = {{"container", server.spec.container},
                        {"ports", ParseJson(pinned->second).value_or(Json())}};
  const auto spec = Decode(written, ReadGameServerSpec);
  if (!spec || !written["ports"].is_array() || spec->ports == server.spec.ports)
    return std::nullopt;
  return spec->ports;
}

}  // namespace scrim::model
