#include "sdk/encoded_game_server.h"

#include "agones/sdk.pb.h"
#include "sdk/game_server_store.h"
#include "sdk/message_json.h"

namespace scrim::sdk {
namespace {

using SdkGameServer = agones::dev::sdk::GameServer;

std::int64_t UnixSeconds(std::optional<Time> time) {
  return time ? time->time_since_epoch() / 1s : 0;
}

void FillMeta(const model::GameServer& server, SdkGameServer::ObjectMeta& meta) {
  meta.set_name(server.meta.key.name);
  meta.set_namespace_(server.meta.key.ns);
  meta.set_uid(server.meta.uid);
  meta.set_resource_version(server.meta.resource_version);
  meta.set_generation(server.generation);
  meta.set_creation_timestamp(UnixSeconds(server.created));
  meta.set_deletion_timestamp(UnixSeconds(server.deleted));
  meta.mutable_labels()->insert(server.labels.begin(), server.labels.end());
  meta.mutable_annotations()->insert(server.annotations.begin(), server.annotations.end());
  meta.mutable_annotations()->erase(std::string(model::kBatchAnnotation));
}

void FillStatus(const model::GameServerStatus& status, const model::FeatureGates& gates,
                SdkGameServer::Status& message) {
  message.set_state(NameOf(status.state));
  message.set_address(status.address);
  for (const model::NodeAddress& address : status.addresses) {
    SdkGameServer::Status::Address& entry = *message.add_addresses();
    entry.set_type(address.type);
    entry.set_address(address.address);
  }
  for (const model::PublishedPort& port : status.ports) {
    SdkGameServer::Status::Port& entry = *message.add_ports();
    entry.set_name(port.name);
    entry.set_port(port.number);
  }
  if (gates.player_tracking) {
    const model::Players players = status.players.value_or(model::Players());
    message.mutable_players()->set_count(std::ssize(players.ids));
    message.mutable_players()->set_capacity(players.capacity);
    message.mutable_players()->mutable_ids()->Add(players.ids.begin(), players.ids.end());
  }
  if (!gates.counts_and_lists) return;
  for (const auto& [name, counter] : status.counters) {
    SdkGameServer::Status::CounterStatus& entry = (*message.mutable_counters())[name];
    entry.set_count(counter.count);
    entry.set_capacity(counter.capacity);
  }
  for (const auto& [name, list] : status.lists) {
    SdkGameServer::Status::ListStatus& entry = (*message.mutable_lists())[name];
    entry.set_capacity(list.capacity);
    entry.mutable_values()->Add(list.values.begin(), list.values.end());
  }
}

void UseLegacyKeys(google::protobuf::Map<std::string, std::string>& entries) {
  for (const auto& [key, value] : StringMap(entries.begin(), entries.end())) {
    if (!key.starts_with("agones.dev/")) continue;
    entries.erase(key);
    entries["stable." + key] = value;
  }
}

std::string Transcode(const std::string& wire, Encoding encoding) {
  SdkGameServer message;
  message.ParseFromString(wire);
  if (encoding.protocol == ProtocolVersion::kLegacy) {
    UseLegacyKeys(*message.mutable_object_meta()->mutable_labels());
    UseLegacyKeys(*message.mutable_object_meta()->mutable_annotations());
  }
  if (encoding.format == WireFormat::kProtobuf) return message.SerializeAsString();
  Json json = MessageToJson(message);
  if (encoding.protocol == ProtocolVersion::kLegacy) {
    const SdkGameServer::Spec::Health& health = message.spec().health();
    json["spec"]["health"] = {{"Disabled", health.disabled()},
                              {"PeriodSeconds", health.period_seconds()},
                              {"FailureThreshold", health.failure_threshold()},
                              {"InitialDelaySeconds", health.initial_delay_seconds()}};
  }
  return Dump(json);
}

}  // namespace

EncodedGameServer::EncodedGameServer(const model::GameServer& server,
                                     const model::FeatureGates& gates) {
  SdkGameServer message;
  FillMeta(server, *message.mutable_object_meta());
  SdkGameServer::Spec::Health& health = *message.mutable_spec()->mutable_health();
  health.set_disabled(server.spec.health.disabled);
  health.set_period_seconds(server.spec.health.period_seconds);
  health.set_failure_threshold(server.spec.health.failure_threshold);
  health.set_initial_delay_seconds(server.spec.health.initial_delay_seconds);
  FillStatus(server.status, gates, *message.mutable_status());
  encoded_[{}] = message.SerializeAsString();
}

const std::string& EncodedGameServer::Encoded(Encoding encoding) const {
  const auto [entry, is_new] = encoded_.try_emplace(encoding);
  if (is_new) entry->second = Transcode(encoded_.at({}), encoding);
  return entry->second;
}

}  // namespace scrim::sdk
