#include "model/game_server.h"

#include <limits>

#include "model/fleet.h"
#include "model/pinned_ports.h"

namespace scrim::model {
namespace {

const Strings& StateNames() {
  static const Strings kNames{"",          "PortAllocation", "Creating",  "Starting",
                              "Scheduled", "RequestReady",   "Ready",     "Reserved",
                              "Allocated", "Shutdown",       "Unhealthy", "Error"};
  return kNames;
}

}  // namespace

GameServerStatus ReadGameServerStatus(const Field& field) {
  GameServerStatus status{.state = field["state"].Choice<GameServerState>(StateNames()),
                          .node = field["nodeName"].String(),
                          .address = field["address"].String(),
                          .addresses = ReadAddresses(field["addresses"]),
                          .reserved_until = field["reservedUntil"].AsTime(),
                          .counters = ReadCounters(field["counters"]),
                          .lists = ReadLists(field["lists"])};
  for (const Field& port : field["ports"].Items())
    status.ports.push_back({port["name"].String(), port["port"].Int()});
  if (const Field players = field["players"]; players.present()) {
    using Limits = std::numeric_limits<std::int64_t>;  // Agones stores any number here.
    status.players = {players["capacity"].Int64(0, Limits::min(), Limits::max()),
                      players["ids"].StringList()};
  }
  return status;
}

const std::string& NameOf(GameServerState state) {
  return StateNames()[static_cast<std::size_t>(state)];
}

std::size_t GameServer::AnnotationBytes() const {
  std::size_t bytes = 0;
  for (const auto& [key, value] : annotations) bytes += key.size() + value.size();
  return bytes;
}

void GameServer::End(GameServerState state, const std::string& why, Time now) {
  constexpr std::size_t kKeyAndTimeBytes = 100;
  status.state = state;
  if (AnnotationBytes() + why.size() + kKeyAndTimeBytes > kMaxAnnotationBytes) return;
  annotations[kEndReasonAnnotation] = why;
  if (state == GameServerState::kError) annotations[kErroredAtAnnotation] = FormatTime(now);
}

void GameServer::ClearAllocationTokens() {
  annotations.erase(kAllocationTokensAnnotation);
  std::erase_if(labels, [](const auto& label) {
    return label.first.starts_with(kAllocationTokenLabelPrefix);
  });
}

std::optional<std::string> GameServer::DevAddress() const {
  const std::string address = ValueOf(annotations, kDevAddressAnnotation);
  return address.empty() ? std::nullopt : std::optional(address);
}

std::optional<Result<GamePort>> GameServer::GatewayPort() const {
  const auto annotation = annotations.find(kGatewayPortAnnotation);
  if (annotation == annotations.end()) return std::nullopt;
  for (const GamePort& port : SplitByProtocol(spec.ports)) {
    const bool named = port.name == annotation->second || port.name == annotation->second + "-tcp";
    if (named && port.protocol == PortProtocol::kTcp) return port;
  }
  return Fail("there is no TCP port {} in spec.ports", Quote(annotation->second));
}

bool DropsLiveState(const Json& old, const Json& object) {
  const auto drops = [&](std::initializer_list<std::string_view> path) {
    return !At(old, path).is_null() && At(object, path).is_null();
  };
  if (drops({"status", "state"}) || drops({"metadata", "annotations", kBatchAnnotation}) ||
      drops({"metadata", "annotations", kLastAllocatedAnnotation}) ||
      drops({"metadata", "annotations", kPinnedPortsAnnotation}))
    return true;
  // The fleet controller lists servers by this label when its cache may be incomplete.
  if (drops({"metadata", "labels", kSetLabel}) &&
      !At(object, {"metadata", "ownerReferences"}).empty())
    return true;
  if (At(object, {"status", "state"}) != "Allocated") return false;
  const std::string& tokens =
      StringAt(object, {"metadata", "annotations", kAllocationTokensAnnotation});
  return drops({"metadata", "annotations", kAllocationTokensAnnotation}) ||
         std::ranges::any_of(Split(tokens, ','), [&](const std::string& token) {
           return drops({"metadata", "labels", kAllocationTokenLabelPrefix + token});
         });
}

GameServer ReadGameServer(const Field& object) {
  const Field metadata = object["metadata"];
  const Field status = object["status"];
  GameServer server{.meta = kube::ReadMeta(object),
                    .generation = ReadNonNegativeInt(metadata["generation"]),
                    .created = metadata["creationTimestamp"].AsTime(),
                    .deleted = metadata["deletionTimestamp"].AsTime(),
                    .labels = metadata["labels"].Map(),
                    .annotations = metadata["annotations"].Map(),
                    .finalizers = metadata["finalizers"].StringList(),
                    .spec = *object["spec"].Shared(ReadGameServerSpec),
                    .status = *status.Shared(ReadGameServerStatus),
                    .has_status = status.present()};
  if (auto set = kube::ControllerOf(object.json(), kGameServerSets))
    server.set_uid = std::move(set->uid);
  if (server.status.state > GameServerState::kCreating) server.spec.pod_template = nullptr;
  const Field safe = status["eviction"]["safe"];
  server.eviction = safe.present() ? safe.Choice<Eviction>(kEvictionNames) : server.spec.eviction;
  return server;
}

}  // namespace scrim::model
