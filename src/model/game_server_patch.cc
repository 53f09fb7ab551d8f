#include "model/game_server_patch.h"

namespace scrim::model {
namespace {

template <typename T>
Json ToJson(const T& plain) {
  return plain;
}

Json ToJson(GameServerState state) { return NameOf(state); }
Json ToJson(Time time) { return FormatMicroTime(time); }
Json ToJson(const NodeAddress& entry) { return {{"type", entry.type}, {"address", entry.address}}; }
Json ToJson(const PublishedPort& port) { return {{"name", port.name}, {"port", port.number}}; }
Json ToJson(const ListState& list) {
  return {{"capacity", list.capacity}, {"values", list.values}};
}

Json ToJson(const CounterState& counter) {
  return {{"count", counter.count}, {"capacity", counter.capacity}};
}

Json ToJson(const GamePort& port) {
  Json entry = {{"portPolicy", kPortPolicyNames[static_cast<std::size_t>(port.policy)]},
                {"protocol", kPortProtocolNames[static_cast<std::size_t>(port.protocol)]},
                {"range", port.range},
                {"container", port.container}};
  if (!port.name.empty()) entry["name"] = port.name;
  if (port.container_port != 0) entry["containerPort"] = port.container_port;
  if (port.host_port != 0) entry["hostPort"] = port.host_port;
  return entry;
}

Json ToJson(const Players& players) {
  return {{"count", players.ids.size()}, {"capacity", players.capacity}, {"ids", players.ids}};
}

template <typename T>
Json ToJson(const std::optional<T>& value) {
  return value ? ToJson(*value) : Json();
}

template <typename T>
Json ToJson(const std::vector<T>& items) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(ToJson(item));
  return list;
}

template <typename T>
Json ToJson(const std::map<std::string, T>& entries) {
  Json map = Json::object();
  for (const auto& [name, entry] : entries) map[name] = ToJson(entry);
  return map;
}

}  // namespace

Json StatusJson(const GameServerStatus& status) {
  Json json = {
      {"state", ToJson(status.state)},     {"nodeName", status.node},
      {"address", status.address},         {"addresses", ToJson(status.addresses)},
      {"ports", ToJson(status.ports)},     {"reservedUntil", ToJson(status.reserved_until)},
      {"players", ToJson(status.players)}, {"counters", ToJson(status.counters)},
      {"lists", ToJson(status.lists)}};
  std::erase_if(json.mutable_map(), [](const auto& field) { return field.second.empty(); });
  return json;
}

Json PortsJson(const std::vector<GamePort>& ports) { return ToJson(ports); }

kube::Request PatchGameServer(const GameServer& before, const GameServer& after) {
  // A failed `test` gets 422, as an invalid object does, while `replace` with a stale version gets
  // 409. To keep that 409, each field is set whole, so no path can be missing in a newer object.
  Json patch = Json::array();
  const auto add = [&patch](const char* op, const char* path, Json value) {
    patch.push_back({{"op", op}, {"path", path}, {"value", std::move(value)}});
  };
  const auto set = [&add](const char* path, const auto& old, const auto& value) {
    if (value != old) add("add", path, ToJson(value));
  };
  add("replace", "/metadata/resourceVersion", before.meta.resource_version);
  set("/metadata/labels", before.labels, after.labels);
  set("/metadata/annotations", before.annotations, after.annotations);
  set("/metadata/finalizers", before.finalizers, after.finalizers);
  set("/spec/ports", before.spec.ports, after.spec.ports);
  if (after.spec.pod_template != before.spec.pod_template)
    add("add", "/spec/template", after.spec.pod_template);

  const GameServerStatus& old = before.status;
  const GameServerStatus& status = after.status;
  if (!before.has_status && status != old) add("add", "/status", Json::object());
  set("/status/state", old.state, status.state);
  set("/status/nodeName", old.node, status.node);
  set("/status/address", old.address, status.address);
  set("/status/addresses", old.addresses, status.addresses);
  set("/status/ports", old.ports, status.ports);
  set("/status/reservedUntil", old.reserved_until, status.reserved_until);
  set("/status/players", old.players, status.players);
  set("/status/counters", old.counters, status.counters);
  set("/status/lists", old.lists, status.lists);
  return {.verb = kube::Verb::kJsonPatch,
          .resource = kGameServers,
          .key = before.meta.key,
          .body = std::move(patch)};
}

}  // namespace scrim::model
