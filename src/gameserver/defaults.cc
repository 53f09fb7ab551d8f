#include "gameserver/defaults.h"

#include "model/game_server.h"
#include "model/pinned_ports.h"

namespace scrim::gameserver {
namespace {

template <typename Enum>
const std::string& EnumName(const Strings& names, Enum value) {
  return names[static_cast<std::size_t>(value)];
}

/// Writes the defaults that parsing filled in back to the JSON.
void WriteSpecDefaults(const model::GameServerSpec& read, Json& spec) {
  for (std::size_t i = 0; i < read.ports.size(); ++i) {
    const model::GamePort& port = read.ports[i];
    spec["ports"][i].Merge({{"portPolicy", EnumName(model::kPortPolicyNames, port.policy)},
                            {"protocol", EnumName(model::kPortProtocolNames, port.protocol)},
                            {"range", port.range},
                            {"container", port.container}});
  }
  if (const model::Health health = read.health.WithDefaults(); !health.disabled) {
    spec["health"].Merge({{"initialDelaySeconds", health.initial_delay_seconds},
                          {"periodSeconds", health.period_seconds},
                          {"failureThreshold", health.failure_threshold}});
  }
  const model::SdkServer& sdk = read.sdk_server;
  spec["sdkServer"].Merge({{"logLevel", sdk.log_level.empty() ? "Info" : sdk.log_level},
                           {"grpcPort", sdk.grpc_port},
                           {"httpPort", sdk.http_port}});
  spec["scheduling"] = model::NameOf(read.scheduling);
  spec["eviction"]["safe"] = EnumName(model::kEvictionNames, read.eviction);
}

void SetInitialStatus(const model::FeatureGates& gates, const model::GameServer& read,
                      Json& object) {
  using model::GameServerState;
  const Json spec = At(object, {"spec"});
  Json& status = object["status"];
  const bool needs_ports =
      std::ranges::any_of(read.spec.ports, &model::GamePort::HasDynamicHostPort);
  if (read.status.state == GameServerState::kNone)
    status["state"] =
        NameOf(needs_ports ? GameServerState::kPortAllocation : GameServerState::kCreating);
  const bool evictable = StringAt(spec, {"template", "metadata", "annotations",
                                         model::kSafeToEvictAnnotation}) == "true";
  status["eviction"]["safe"] =
      EnumName(model::kEvictionNames, evictable ? model::Eviction::kAlways : read.spec.eviction);
  if (gates.player_tracking) {
    status["players"].SetIfMissing("count", 0);
    status["players"]["capacity"] = read.spec.player_capacity.value_or(0);
  }
  for (const char* key : {"counters", "lists"}) {
    if (gates.counts_and_lists && !At(spec, {key}).is_null()) status[key] = spec[key];
  }
}

}  // namespace

void ApplyDefaults(const model::FeatureGates& gates, Json& object) {
  if (!At(object, {"spec"}).is_object()) return;
  if (const Json& containers = At(object, {"spec", "template", "spec", "containers"});
      containers.is_array() && containers.size() == 1 && !StringAt(containers[0], {"name"}).empty())
    object["spec"].Set("container", containers[0]["name"]);
  const auto read = Decode(object, model::ReadGameServer);
  if (!read) return;
  object["metadata"]["annotations"][model::kVersionAnnotation] = Version();
  // A manifest that was copied from another server has that server's pinned ports.
  object["metadata"]["annotations"].erase(model::kPinnedPortsAnnotation);
  if (std::ranges::count(read->finalizers, model::kFinalizer) == 0)
    object["metadata"]["finalizers"].push_back(model::kFinalizer);
  WriteSpecDefaults(read->spec, object["spec"]);
  SetInitialStatus(gates, *read, object);
}

void SetPassthroughContainerPorts(Json& pod) {
  const Json indexes =
      ParseJson(StringAt(pod, {"metadata", "annotations", model::kPassthroughAnnotation}))
          .value_or(Json());
  for (const char* list : {"initContainers", "containers"}) {
    if (!At(pod, {"spec", list}).is_array()) continue;
    for (Json& container : pod["spec"][list].mutable_elements()) {
      for (const Json& index : At(indexes, {StringAt(container, {"name"})}).elements()) {
        const Json& ports = At(container, {"ports"});
        if (!ports.is_array() || !index.is_integer() || index < 0 || index >= ports.size())
          continue;
        Json& port = container["ports"][index.number<std::size_t>()];
        if (port.contains("hostPort")) port["containerPort"] = port["hostPort"];
      }
    }
  }
}

}  // namespace scrim::gameserver
