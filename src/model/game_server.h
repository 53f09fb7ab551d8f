#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kube/meta.h"

namespace scrim::model {

inline const kube::Resource kGameServers{"agones.dev", "v1", "gameservers", "GameServer"};

/// When it was last allocated. Each allocation writes a new value, which tells it from the last.
inline constexpr const char* kLastAllocatedAnnotation = "agones.dev/last-allocated";

inline constexpr std::int64_t kMaxListCapacity = 1000;

/// In the order of a server's life.
enum class State {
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
const std::string& NameOf(State state);

constexpr bool IsFinal(State state) { return state >= State::kShutdown; }

struct CounterState {
  std::int64_t count = 0;
  std::int64_t capacity = 0;

  bool operator==(const CounterState&) const = default;
};

struct ListState {
  std::int64_t capacity = 0;
  Strings values;

  bool operator==(const ListState&) const = default;
};

using Counters = std::map<std::string, CounterState>;
using Lists = std::map<std::string, ListState>;

struct Players {
  std::int64_t capacity = 0;
  Strings ids;

  bool operator==(const Players&) const = default;
};

/// As written: 0 stands for the default.
struct Health {
  static constexpr int kDefaultSeconds = 5;
  static constexpr int kDefaultThreshold = 3;

  bool disabled = false;
  int initial_delay_seconds = 0;
  int period_seconds = 0;
  int failure_threshold = 0;

  Health WithDefaults() const;
};

struct SdkServer {
  static constexpr int kDefaultGrpcPort = 9357;
  static constexpr int kDefaultHttpPort = 9358;

  std::string log_level;
  int grpc_port = kDefaultGrpcPort;
  int http_port = kDefaultHttpPort;
};

struct Address {
  std::string type;
  std::string address;

  bool operator==(const Address&) const = default;
};

struct PublishedPort {
  std::string name;
  int number = 0;

  bool operator==(const PublishedPort&) const = default;
};

struct GameServerSpec {
  Health health;
  SdkServer sdk_server;
  std::optional<std::int64_t> player_capacity;
  Counters counters;
  Lists lists;
};

struct GameServerStatus {
  State state = State::kNone;
  std::string node;
  std::string address;
  std::vector<Address> addresses;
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
  GameServerSpec spec;
  GameServerStatus status;
  bool has_status = false;  // Whether the object has the key, which a JSON patch must know.

  /// Whether nothing may change its state any more.
  bool Ended() const { return meta.deleting || IsFinal(status.state); }
};

GameServer ReadGameServer(const Field& object);

}  // namespace scrim::model
