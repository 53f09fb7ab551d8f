#include "model/game_server.h"

#include <limits>

namespace scrim::model {
namespace {

const Strings& StateNames() {
  static const Strings kNames{"",          "PortAllocation", "Creating",  "Starting",
                              "Scheduled", "RequestReady",   "Ready",     "Reserved",
                              "Allocated", "Shutdown",       "Unhealthy", "Error"};
  return kNames;
}

constexpr std::int64_t kDefaultCapacity = 1000;

std::int64_t ReadAmount(const Field& field, std::int64_t fallback = 0) {
  return field.Int64(fallback, 0, std::numeric_limits<std::int64_t>::max());
}

// The schema allows one more than an int holds.
int ReadHealthNumber(const Field& field) {
  return static_cast<int>(
      std::min<std::int64_t>(ReadAmount(field), std::numeric_limits<int>::max()));
}

Counters ReadCounters(const Field& field) {
  Counters counters;
  for (const std::string& name : field.Keys()) {
    counters[name] = {ReadAmount(field[name]["count"]),
                      ReadAmount(field[name]["capacity"], kDefaultCapacity)};
  }
  return counters;
}

Lists ReadLists(const Field& field) {
  Lists lists;
  for (const std::string& name : field.Keys()) {
    lists[name] = {ReadAmount(field[name]["capacity"], kDefaultCapacity),
                   field[name]["values"].StringList()};
  }
  return lists;
}

GameServerSpec ReadGameServerSpec(const Field& field) {
  const Field health = field["health"];
  const Field sdk = field["sdkServer"];
  GameServerSpec spec{
      .health = {health["disabled"].Bool(), ReadHealthNumber(health["initialDelaySeconds"]),
                 ReadHealthNumber(health["periodSeconds"]),
                 ReadHealthNumber(health["failureThreshold"])},
      .sdk_server = {sdk["logLevel"].String(),
                     sdk["grpcPort"].Int(SdkServer::kDefaultGrpcPort, 1, 65535),
                     sdk["httpPort"].Int(SdkServer::kDefaultHttpPort, 1, 65535)},
      .counters = ReadCounters(field["counters"]),
      .lists = ReadLists(field["lists"])};
  if (field["players"].present())
    spec.player_capacity = ReadAmount(field["players"]["initialCapacity"]);
  return spec;
}

GameServerStatus ReadGameServerStatus(const Field& field) {
  GameServerStatus status{.state = field["state"].Choice<State>(StateNames()),
                          .node = field["nodeName"].String(),
                          .address = field["address"].String(),
                          .reserved_until = field["reservedUntil"].Moment(),
                          .counters = ReadCounters(field["counters"]),
                          .lists = ReadLists(field["lists"])};
  for (const Field& address : field["addresses"].Items())
    status.addresses.push_back({address["type"].String(), address["address"].String()});
  for (const Field& port : field["ports"].Items())
    status.ports.push_back({port["name"].String(), port["port"].Int()});
  if (const Field players = field["players"]; players.present()) {
    using Limits = std::numeric_limits<std::int64_t>;  // Agones stores any number here.
    status.players = {players["capacity"].Int64(0, Limits::min(), Limits::max()),
                      players["ids"].StringList()};
  }
  return status;
}

}  // namespace

const std::string& NameOf(State state) { return StateNames()[static_cast<std::size_t>(state)]; }

Health Health::WithDefaults() const {
  const auto either = [](int value, int fallback) { return value > 0 ? value : fallback; };
  return {disabled, either(initial_delay_seconds, kDefaultSeconds),
          either(period_seconds, kDefaultSeconds), either(failure_threshold, kDefaultThreshold)};
}

GameServer ReadGameServer(const Field& object) {
  const Field metadata = object["metadata"];
  return {.meta = kube::ReadMeta(object),
          .generation = ReadAmount(metadata["generation"]),
          .created = metadata["creationTimestamp"].Moment(),
          .deleted = metadata["deletionTimestamp"].Moment(),
          .labels = metadata["labels"].Map(),
          .annotations = metadata["annotations"].Map(),
          .spec = ReadGameServerSpec(object["spec"]),
          .status = ReadGameServerStatus(object["status"]),
          .has_status = object["status"].present()};
}

}  // namespace scrim::model
