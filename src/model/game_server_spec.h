#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/field.h"

namespace scrim::model {

inline constexpr std::int64_t kMaxListCapacity = 1000;
inline constexpr const char* kDefaultPortRange = "default";

// The first value of each enum is the default.
enum class PortPolicy { kDynamic, kStatic, kPassthrough, kNone };
enum class PortProtocol { kUdp, kTcp, kTcpUdp };
enum class Scheduling { kPacked, kDistributed };
enum class Eviction { kNever, kOnUpgrade, kAlways };

// In the enums' order.
inline const Strings kPortPolicyNames{"Dynamic", "Static", "Passthrough", "None"};
inline const Strings kPortProtocolNames{"UDP", "TCP", "TCPUDP"};
inline const Strings kSchedulingNames{"Packed", "Distributed"};
inline const Strings kEvictionNames{"Never", "OnUpgrade", "Always"};

inline const std::string& NameOf(Scheduling scheduling) {
  return kSchedulingNames[static_cast<std::size_t>(scheduling)];
}

struct GamePort {
  std::string name;
  PortPolicy policy = PortPolicy::kDynamic;
  PortProtocol protocol = PortProtocol::kUdp;
  std::string range = kDefaultPortRange;
  std::string container;
  int container_port = 0;
  int host_port = 0;

  /// Whether the controller assigns its host port.
  bool HasDynamicHostPort() const {
    return policy == PortPolicy::kDynamic || policy == PortPolicy::kPassthrough;
  }

  /// Where players connect.
  int PublicPort() const { return policy == PortPolicy::kNone ? container_port : host_port; }

  bool operator==(const GamePort&) const = default;
};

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

struct GameServerSpec {
  std::string container;
  std::vector<GamePort> ports;
  Health health;
  Scheduling scheduling = Scheduling::kPacked;
  SdkServer sdk_server;
  Eviction eviction = Eviction::kNever;
  std::optional<std::int64_t> player_capacity;
  Counters counters;
  Lists lists;

  /// As the user wrote it, with fields that we do not know. It is most of a server's size, so it is
  /// null once the Pod is made.
  Json pod_template;
};

GameServerSpec ReadGameServerSpec(const Field& field);
Counters ReadCounters(const Field& field);
Lists ReadLists(const Field& field);

std::int64_t ReadNonNegativeInt(const Field& field, std::int64_t fallback = 0);

/// Makes two ports of each TCPUDP one: `<name>-tcp` in its place, and `<name>-udp` at the end.
std::vector<GamePort> SplitByProtocol(const std::vector<GamePort>& ports);

}  // namespace scrim::model
