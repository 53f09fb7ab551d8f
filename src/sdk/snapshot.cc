#include "sdk/snapshot.h"

#include "agones/sdk.pb.h"
#include "sdk/message_json.h"
#include "sdk/record.h"

namespace scrim::sdk {
namespace {

using View = agones::dev::sdk::GameServer;

std::int64_t UnixSeconds(std::optional<Time> time) {
  return time ? time->time_since_epoch() / 1s : 0;
}

void ShowMeta(const model::GameServer& server, View::ObjectMeta& meta) {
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

void ShowStatus(const model::GameServerStatus& status, const model::FeatureGates& gates,
                View::Status& view) {
  view.set_state(NameOf(status.state));
  view.set_address(status.address);
  for (const model::Address& address : status.addresses) {
    View::Status::Address& entry = *view.add_addresses();
    entry.set_type(address.type);
    entry.set_address(address.address);
  }
  for (const model::PublishedPort& port : status.ports) {
    View::Status::Port& entry = *view.add_ports();
    entry.set_name(port.name);
    entry.set_port(port.number);
  }
  if (gates.player_tracking) {
    const model::Players players = status.players.value_or(model::Players());
    view.mutable_players()->set_count(std::ssize(players.ids));
    view.mutable_players()->set_capacity(players.capacity);
    view.mutable_players()->mutable_ids()->Add(players.ids.begin(), players.ids.end());
  }
  if (!gates.counts_and_lists) return;
  for (const auto& [name, counter] : status.counters) {
    View::Status::CounterStatus& entry = (*view.mutable_counters())[name];
    entry.set_count(counter.count);
    entry.set_capacity(counter.capacity);
  }
  for (const auto& [name, list] : status.lists) {
    View::Status::ListStatus& entry = (*view.mutable_lists())[name];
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
  View view;
  view.ParseFromString(wire);
  if (encoding.dialect == Dialect::kLegacy) {
    UseLegacyKeys(*view.mutable_object_meta()->mutable_labels());
    UseLegacyKeys(*view.mutable_object_meta()->mutable_annotations());
  }
  if (encoding.format == Format::kProtobuf) return view.SerializeAsString();
  Json json = MessageToJson(view);
  if (encoding.dialect == Dialect::kLegacy) {
    const View::Spec::Health& health = view.spec().health();
    json["spec"]["health"] = {{"Disabled", health.disabled()},
                              {"PeriodSeconds", health.period_seconds()},
                              {"FailureThreshold", health.failure_threshold()},
                              {"InitialDelaySeconds", health.initial_delay_seconds()}};
  }
  return Dump(json);
}

}  // namespace

Snapshot::Snapshot(const model::GameServer& server, const model::FeatureGates& gates) {
  View view;
  ShowMeta(server, *view.mutable_object_meta());
  View::Spec::Health& health = *view.mutable_spec()->mutable_health();
  health.set_disabled(server.spec.health.disabled);
  health.set_period_seconds(server.spec.health.period_seconds);
  health.set_failure_threshold(server.spec.health.failure_threshold);
  health.set_initial_delay_seconds(server.spec.health.initial_delay_seconds);
  ShowStatus(server.status, gates, *view.mutable_status());
  encoded_[{}] = view.SerializeAsString();
}

const std::string& Snapshot::As(Encoding encoding) const {
  const auto [entry, is_new] = encoded_.try_emplace(encoding);
  if (is_new) entry->second = Transcode(encoded_.at({}), encoding);
  return entry->second;
}

}  // namespace scrim::sdk
