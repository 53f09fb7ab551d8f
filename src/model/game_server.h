#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kube/meta.h"
#include "model/agones_keys.h"
#include "model/game_server_spec.h"
#include "model/node.h"

namespace scrim::model {

inline const kube::Resource kGameServers{"agones.dev", "v1", "gameservers", "GameServer"};

/// The type in `status.addresses` of the Pod's addresses, as opposed to the node's.
inline constexpr const char* kPodAddress = "PodIP";

inline constexpr std::size_t kMaxAnnotationBytes = 256 << 10;

/// In the order of a server's life.
enum class GameServerState {
  kNone,
  kPortAllocation,
  kCreating,
  kStarting,
  kScheduled,
  kRequestReady,
  kReady,
  kReserved,
  kAllocated,
  kShutdown,
  kUnhealthy,
  kError,
};

/// Empty for kNone.
const std::string& NameOf(GameServerState state);

constexpr bool IsFinal(GameServerState state) { return state >= GameServerState::kShutdown; }

struct Players {
  std::int64_t capacity = 0;
  Strings ids;

  bool operator==(const Players&) const = default;
};

struct PublishedPort {
  std::string name;
  int number = 0;

  bool operator==(const PublishedPort&) const = default;
};

struct GameServerStatus {
  GameServerState state = GameServerState::kNone;
  std::string node;
  std::string address;
  std::vector<NodeAddress> addresses;
  std::vector<PublishedPort> ports;
  std::optional<Time> reserved_until;
  std::optional<Players> players;
  Counters counters;
  Lists lists;

  bool operator==(const GameServerStatus&) const = default;
};

struct GameServer {
  kube::Meta meta;
  std::int64_t generation = 0;
  std::optional<Time> created;
  std::optional<Time> deleted;
  StringMap labels;
  StringMap annotations;
  Strings finalizers;
  std::string set_uid;  // Of the GameServerSet that controls it, if one does.
  GameServerSpec spec;
  GameServerStatus status;
  Eviction eviction = Eviction::kNever;  // From the status; the template can override the spec.
  bool has_status = false;  // Whether the object has the key, which a JSON patch must know.

  /// Whether nothing may change its state any more.
  bool Ended() const { return meta.deleting || IsFinal(status.state); }

  /// Kubernetes accepts at most kMaxAnnotationBytes.
  std::size_t AnnotationBytes() const;

  /// Sets a final state. `why` is annotated only if it fits, so that any server can be ended.
  void End(GameServerState state, const std::string& why, Time now);

  /// Call when the match is over, so that no retried allocation gets this server.
  void ClearAllocationTokens();

  /// Where a development server runs. It has no Pod.
  std::optional<std::string> DevAddress() const;

  /// The port that kGatewayPortAnnotation names, or an error; nothing without that annotation.
  std::optional<Result<GamePort>> GatewayPort() const;
};

/// Whether an update drops what only Scrim can know: the state, the set label, or the annotations
/// on pinned ports, the sidecar's last write and the match's allocations. The chart has the same
/// condition on its webhook.
bool DropsLiveState(const Json& old, const Json& object);

GameServer ReadGameServer(const Field& object);
GameServerStatus ReadGameServerStatus(const Field& field);

}  // namespace scrim::model
