#include "model/fleet.h"

#include "base/hash.h"
#include "model/canonical_template.h"

namespace scrim::model {
namespace {

AggregatedCount ReadAggregatedCount(const Field& field) {
  const auto number = [&field](const char* key) {
    using Limits = std::numeric_limits<std::int64_t>;  // Agones's sums of lists may overflow.
    return field[key].Int64(0, Limits::min(), Limits::max());
  };
  return {number("count"), number("capacity"), number("allocatedCount"),
          number("allocatedCapacity")};
}

std::optional<ReplicaStatus> ReadReplicaStatus(const Field& field) {
  if (!field.present()) return std::nullopt;
  ReplicaStatus status{field["replicas"].Int(), field["readyReplicas"].Int(),
                       field["reservedReplicas"].Int(), field["allocatedReplicas"].Int(),
                       field["shutdownReplicas"].Int()};
  for (const std::string& name : field["counters"].Keys())
    status.counters[name] = ReadAggregatedCount(field["counters"][name]);
  for (const std::string& name : field["lists"].Keys())
    status.lists[name] = ReadAggregatedCount(field["lists"][name]);
  if (field["players"].present()) status.players = ReadAggregatedCount(field["players"]);
  for (const Field& condition : field["conditions"].Items())
    status.failure = {condition["reason"].String(), condition["message"].String()};
  return status;
}

SharedSpec ReadSharedSpec(const Field& spec) {
  const Field server = spec["template"];
  server["metadata"]["labels"].Map();
  server["metadata"]["annotations"].Map();
  return {server.json(),
          Hash(Dump(CanonicalTemplate(server.json()))),
          ReadCounters(server["spec"]["counters"]),
          ReadLists(server["spec"]["lists"]),
          ChoiceOrFirst<Scheduling>(spec["scheduling"], kSchedulingNames),
          ReadPriorities(spec["priorities"]),
          ReadMetadataPatch(spec["allocationOverflow"])};
}

}  // namespace

IntOrPercent ReadIntOrPercent(const Field& field, IntOrPercent fallback) {
  if (!field.present()) return fallback;
  if (!field.json().is_string()) return {field.Int(1, 1), false};
  const std::string text = field.String();
  const std::int64_t percent =
      text.ends_with('%') ? ParseInt(text.substr(0, text.size() - 1)).value_or(0) : 0;
  if (percent >= 1 && percent <= 99) return {percent, true};
  field.Invalid(Quote(text) + " is neither a number nor a percentage from 1% to 99%");
  return fallback;
}

GameServerSet ReadGameServerSet(const Field& object) {
  return {kube::ReadMeta(object),
          object["metadata"]["creationTimestamp"].AsTime(),
          kube::ControllerOf(object.json(), kFleets),
          object["metadata"]["labels"][kFleetLabel].String(),
          object["spec"]["replicas"].Int(),
          *object["spec"].Shared(ReadSharedSpec),
          ReadReplicaStatus(object["status"])};
}

Fleet ReadFleet(const Field& object) {
  const Field strategy = object["spec"]["strategy"];
  Fleet fleet{
      .meta = kube::ReadMeta(object),
      .replicas = object["spec"]["replicas"].Int(),
      .shared_spec = *object["spec"].Shared(ReadSharedSpec),
      .recreate_strategy = ChoiceOrFirst<bool>(strategy["type"], {"RollingUpdate", "Recreate"}),
      .status = ReadReplicaStatus(object["status"])};
  if (fleet.recreate_strategy) return fleet;
  fleet.max_surge = ReadIntOrPercent(strategy["rollingUpdate"]["maxSurge"], fleet.max_surge);
  fleet.max_unavailable =
      ReadIntOrPercent(strategy["rollingUpdate"]["maxUnavailable"], fleet.max_unavailable);
  return fleet;
}

}  // namespace scrim::model
