#include "model/fleet.h"

#include "base/flags.h"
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
  for (const Field& condition : field["conditions"].Items()) {
    if (condition["type"].String() == kRolloutHeldCondition) {
      status.rollout_held = condition["message"].String();
    } else {
      status.failure = {condition["reason"].String(), condition["message"].String()};
    }
  }
  using Limits = std::numeric_limits<std::int64_t>;
  status.allocations = field["allocations"].Int64(0, Limits::min(), Limits::max());
  return status;
}

// A mistake in the Pod's template is for the API server to report.
Strings IgnoredDrainTaints(const Json& pod_spec) {
  Strings ignored;
  for (const std::string_view taint : kDrainTaints) {
    const auto tolerates = [taint](const Json& toleration) {
      const std::string& key = StringAt(toleration, {"key"});
      const std::string& effect = StringAt(toleration, {"effect"});
      return (key.empty() || key == taint) && (effect.empty() || effect == "NoSchedule");
    };
    if (!StringAt(pod_spec, {"nodeName"}).empty() ||
        std::ranges::any_of(At(pod_spec, {"tolerations"}).elements(), tolerates))
      ignored.emplace_back(taint);
  }
  return ignored;
}

// An edited annotation must not make the set unreadable.
RolloutRecord ReadRolloutRecord(const Field& annotations) {
  RolloutRecord record{.previous_template = annotations[kPreviousTemplateAnnotation].String(),
                       .previous_until = ParseTime(annotations[kPreviousUntilAnnotation].String())};
  if (const Field why = annotations[kFailingAnnotation]; why.present())
    record.failure = {why.String(),
                      ParseDuration(annotations[kTrialAnnotation].String()).value_or(Duration())};
  return record;
}

// Admission refuses a bad value. One that is stored all the same must not make the Fleet
// unreadable.
bool IsOnByDefault(const Field& annotation) {
  return ParseBool(annotation.String()).value_or(true);
}

SharedSpec ReadSharedSpec(const Field& spec) {
  const Field server = spec["template"];
  server["metadata"]["labels"].Map();
  server["metadata"]["annotations"].Map();
  return {server.json(),
          TemplateHash(server.json()),
          ReadCounters(server["spec"]["counters"]),
          ReadLists(server["spec"]["lists"]),
          ChoiceOrFirst<Scheduling>(spec["scheduling"], kSchedulingNames),
          ReadPriorities(spec["priorities"]),
          ReadMetadataPatch(spec["allocationOverflow"]),
          IgnoredDrainTaints(At(server.json(), {"spec", "template", "spec"}))};
}

}  // namespace

std::uint64_t TemplateHash(const Json& server_template) {
  return Hash(Dump(CanonicalTemplate(server_template)));
}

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
          ReadReplicaStatus(object["status"]),
          ReadRolloutRecord(object["metadata"]["annotations"])};
}

Fleet ReadFleet(const Field& object) {
  const Field strategy = object["spec"]["strategy"];
  const Field annotations = object["metadata"]["annotations"];
  Fleet fleet{
      .meta = kube::ReadMeta(object),
      .replicas = object["spec"]["replicas"].Int(),
      .shared_spec = *object["spec"].Shared(ReadSharedSpec),
      .recreate_strategy = ChoiceOrFirst<bool>(strategy["type"], {"RollingUpdate", "Recreate"}),
      .status = ReadReplicaStatus(object["status"]),
      .leaves_cordoned_nodes = IsOnByDefault(annotations[kLeaveCordonedNodesAnnotation]),
      .holds_failing_rollout = IsOnByDefault(annotations[kHoldFailingRolloutAnnotation]),
      .labels = object["metadata"]["labels"].json(),
      .annotations = annotations.json()};
  if (fleet.recreate_strategy) return fleet;
  fleet.max_surge = ReadIntOrPercent(strategy["rollingUpdate"]["maxSurge"], fleet.max_surge);
  fleet.max_unavailable =
      ReadIntOrPercent(strategy["rollingUpdate"]["maxUnavailable"], fleet.max_unavailable);
  return fleet;
}

}  // namespace scrim::model
