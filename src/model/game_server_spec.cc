#include "model/game_server_spec.h"

#include <limits>

namespace scrim::model {
namespace {

constexpr std::int64_t kDefaultCapacity = 1000;

// The schema's maximum is one more than the largest int.
int ReadHealthNumber(const Field& field) {
  return static_cast<int>(
      std::min<std::int64_t>(ReadNonNegativeInt(field), std::numeric_limits<int>::max()));
}

int ReadSdkPort(const Field& field, int fallback) {
  const int port = field.Int(0, 0, 65535);
  return port == 0 ? fallback : port;
}

std::string StringOr(const Field& field, const std::string& fallback) {
  const std::string text = field.String();
  return text.empty() ? fallback : text;
}

GamePort ReadGamePort(const Field& port, const std::string& game_container) {
  return {port["name"].String(),
          port["portPolicy"].Choice<PortPolicy>(kPortPolicyNames),
          port["protocol"].Choice<PortProtocol>(kPortProtocolNames),
          StringOr(port["range"], kDefaultPortRange),
          StringOr(port["container"], game_container),
          port["containerPort"].Int(0, 0, 65535),
          port["hostPort"].Int(0, 0, 65535)};
}

}  // namespace

Health Health::WithDefaults() const {
  const auto positive_or = [](int value, int fallback) { return value > 0 ? value : fallback; };
  return {disabled, positive_or(initial_delay_seconds, kDefaultSeconds),
          positive_or(period_seconds, kDefaultSeconds),
          positive_or(failure_threshold, kDefaultThreshold)};
}

std::int64_t ReadNonNegativeInt(const Field& field, std::int64_t fallback) {
  return field.Int64(fallback, 0, std::numeric_limits<std::int64_t>::max());
}

Counters ReadCounters(const Field& field) {
  Counters counters;
  for (const std::string& name : field.Keys()) {
    counters[name] = {ReadNonNegativeInt(field[name]["count"]),
                      ReadNonNegativeInt(field[name]["capacity"], kDefaultCapacity)};
  }
  return counters;
}

Lists ReadLists(const Field& field) {
  Lists lists;
  for (const std::string& name : field.Keys()) {
    lists[name] = {ReadNonNegativeInt(field[name]["capacity"], kDefaultCapacity),
                   field[name]["values"].StringList()};
  }
  return lists;
}

GameServerSpec ReadGameServerSpec(const Field& field) {
  const Field health = field["health"];
  const Field sdk = field["sdkServer"];
  GameServerSpec spec{
      .container = field["container"].String(),
      .health = {health["disabled"].Bool(), ReadHealthNumber(health["initialDelaySeconds"]),
                 ReadHealthNumber(health["periodSeconds"]),
                 ReadHealthNumber(health["failureThreshold"])},
      .scheduling = field["scheduling"].Choice<Scheduling>(kSchedulingNames),
      .sdk_server = {sdk["logLevel"].String(),
                     ReadSdkPort(sdk["grpcPort"], SdkServer::kDefaultGrpcPort),
                     ReadSdkPort(sdk["httpPort"], SdkServer::kDefaultHttpPort)},
      .eviction = field["eviction"]["safe"].Choice<Eviction>(kEvictionNames),
      .counters = ReadCounters(field["counters"]),
      .lists = ReadLists(field["lists"])};
  for (const Field& port : field["ports"].Items())
    spec.ports.push_back(ReadGamePort(port, spec.container));
  if (field["players"].present())
    spec.player_capacity = ReadNonNegativeInt(field["players"]["initialCapacity"]);
  spec.pod_template = field["template"].json();
  return spec;
}

std::vector<GamePort> SplitByProtocol(const std::vector<GamePort>& ports) {
  std::vector<GamePort> split = ports;
  for (std::size_t i = 0; i < ports.size(); ++i) {
    if (ports[i].protocol != PortProtocol::kTcpUdp) continue;
    GamePort& udp = split.emplace_back(ports[i]);
    udp.name += "-udp";
    udp.protocol = PortProtocol::kUdp;
    split[i].name += "-tcp";
    split[i].protocol = PortProtocol::kTcp;
  }
  return split;
}

}  // namespace scrim::model
