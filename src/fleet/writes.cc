#include "fleet/writes.h"

#include "base/hash.h"
#include "kube/patch.h"
#include "model/game_server_patch.h"

namespace scrim::fleet {
namespace {

using kube::Event;
using kube::Verb;

/// A new object with the labels and annotations of the template.
Json WithTemplateMetadata(const kube::Resource& resource, const Json& server_template) {
  Json object = {
      {"apiVersion", resource.ApiVersion()}, {"kind", resource.kind}, {"metadata", Json::object()}};
  for (const char* map : {"labels", "annotations"}) {
    if (const Json& given = At(server_template, {"metadata", map}); given.is_object())
      object["metadata"][map] = given;
  }
  return object;
}

/// A merge patch for the mutable fields that a set copies from its Fleet.
Json MutableSpecPatch(const model::SharedSpec& shared_spec) {
  Json spec = {{"scheduling", model::NameOf(shared_spec.scheduling)},
               {"priorities", nullptr},
               {"allocationOverflow", nullptr}};
  for (const model::Priority& priority : shared_spec.priorities) {
    spec["priorities"].push_back(
        {{"type", priority.type == model::Priority::Type::kCounter ? "Counter" : "List"},
         {"key", priority.key},
         {"order", priority.descending ? "Descending" : "Ascending"}});
  }
  if (shared_spec.allocation_overflow != model::MetadataPatch()) {
    spec["allocationOverflow"] = {{"labels", shared_spec.allocation_overflow.labels},
                                  {"annotations", shared_spec.allocation_overflow.annotations}};
  }
  return spec;
}

PlannedWrite CreateSet(const model::Fleet& fleet, const Json& server_template, int replicas,
                       int attempt) {
  const kube::Key& key = fleet.meta.key;
  const std::string name = fmt::format(
      "{}-{}", key.name.substr(0, 57),
      Hex(Hash(fleet.meta.uid, model::TemplateHash(server_template) + attempt)).substr(0, 5));
  Json set = WithTemplateMetadata(model::kGameServerSets, server_template);
  set["metadata"]["name"] = name;
  set["metadata"]["labels"][model::kFleetLabel] = key.name;
  set["metadata"]["ownerReferences"][0] = kube::OwnerReference(model::kFleets, fleet.meta);
  set["spec"] = {{"replicas", replicas}, {"template", server_template}};
  set["spec"].Merge(MutableSpecPatch(fleet.shared_spec));
  return {{Verb::kCreate, model::kGameServerSets, {.ns = key.ns}, "", std::move(set)},
          {{model::kFleets, fleet.meta, Event::Normal("CreatingGameServerSet", "Made " + name)}}};
}

kube::Request CreateServer(const model::GameServerSet& set, const model::SharedSpec& shared_spec) {
  Json server = ServerFromTemplate(shared_spec);
  Json& metadata = server["metadata"];
  metadata["generateName"] = set.meta.key.name + "-";
  metadata["labels"][model::kSetLabel] = set.meta.key.name;
  if (!set.fleet_label.empty()) metadata["labels"][model::kFleetLabel] = set.fleet_label;
  metadata["ownerReferences"][0] = kube::OwnerReference(model::kGameServerSets, set.meta);
  return {Verb::kCreate, model::kGameServers, {.ns = set.meta.key.ns}, "", std::move(server)};
}

kube::Request DeleteRequest(const kube::Resource& resource, const kube::Meta& object) {
  return {Verb::kDelete,
          resource,
          object.key,
          "",
          {{"propagationPolicy", "Background"},
           {"preconditions", {{"uid", object.uid}, {"resourceVersion", object.resource_version}}}}};
}

// It writes a final state with a precondition instead of deleting: an allocation that we have not
// seen yet then makes the write fail, and the match survives.
kube::Request EndServerRequest(const model::GameServer& server, model::GameServerState state,
                               const char* why) {
  model::GameServer after = server;
  after.End(state, why, Time());
  return model::PatchGameServer(server, after);
}

/// The next pass corrects a wrong status, so the write needs no version. But the total of
/// allocations would stay, and must not reach a new Fleet of the same name.
void AddStatusWrite(const kube::Resource& resource, const kube::Meta& object,
                    const std::optional<model::ReplicaStatus>& old,
                    const model::ReplicaStatus& counts, std::vector<PlannedWrite>& writes) {
  if (old == counts) return;
  Json patch = Json::array();
  patch.push_back({{"op", "test"}, {"path", "/metadata/uid"}, {"value", object.uid}});
  patch.push_back({{"op", "add"},
                   {"path", "/status"},
                   {"value", ReplicaStatusJson(counts, resource.Is(model::kGameServerSets))}});
  PlannedWrite& write = writes.emplace_back(
      PlannedWrite{{Verb::kJsonPatch, resource, object.key, "status", std::move(patch)}});
  if (counts.failure && (!old || old->failure != counts.failure))
    write.success_events.push_back(
        {resource, object, {counts.failure->reason, counts.failure->message}});
  if (counts.rollout_held && (!old || old->rollout_held != counts.rollout_held))
    write.success_events.push_back(
        {resource, object, {model::kRolloutHeldCondition, *counts.rollout_held}});
}

void AddServerWrites(const SetPlan& plan, const model::SharedSpec& shared_spec,
                     std::vector<PlannedWrite>& writes) {
  const model::GameServerSet& set = *plan.set;
  const auto attach_event = [&](std::size_t count, const char* reason, const char* verb) {
    if (count == 0) return;
    writes.back().success_events.push_back(
        {model::kGameServerSets, set.meta,
         Event::Normal(reason, fmt::format("{} {} of its servers", verb, count))});
  };
  for (int i = 0; i < plan.create; ++i) writes.push_back({CreateServer(set, shared_spec)});
  attach_event(plan.create, "SuccessfulCreate", "Making");
  for (const model::GameServer* server : plan.on_down_nodes) {
    writes.push_back(
        {EndServerRequest(*server, model::GameServerState::kUnhealthy, model::kNodeDownReason),
         {{model::kGameServers, server->meta, {"Unhealthy", model::kNodeDownReason}}}});
  }
  for (const model::GameServer* server : plan.to_shut_down)
    writes.push_back(
        {EndServerRequest(*server, model::GameServerState::kShutdown, model::kScaledDownReason)});
  for (const model::GameServer* server : plan.to_delete)
    writes.push_back({DeleteRequest(model::kGameServers, server->meta)});
  attach_event(plan.to_shut_down.size() + plan.to_delete.size(), "SuccessfulDelete", "Removing");
  for (const model::GameServer* server : plan.overflow) {
    model::GameServer after = *server;
    shared_spec.allocation_overflow.ApplyTo(after);
    writes.push_back({model::PatchGameServer(*server, after)});
  }
}

/// A merge patch for the annotations of the set's RolloutRecord; null if none changes.
Json RolloutRecordPatch(const SetPlan& plan) {
  Json annotations;
  if (plan.previous_until)
    annotations[model::kPreviousUntilAnnotation] = FormatTime(*plan.previous_until);
  if (!plan.active || plan.build_failure == plan.set->rollout.failure) return annotations;
  const std::optional<model::BuildFailure>& failure = plan.build_failure;
  annotations[model::kFailingAnnotation] = failure ? Json(failure->why) : Json();
  annotations[model::kTrialAnnotation] =
      failure ? Json(FormatDuration(failure->trial_period)) : Json();
  return annotations;
}

void AddSetUpdate(const model::Fleet& fleet, const SetPlan& plan,
                  const model::SharedSpec& shared_spec, std::vector<PlannedWrite>& writes) {
  const model::GameServerSet& set = *plan.set;
  const bool scales = plan.replicas != set.replicas;
  const bool changes_spec = shared_spec.scheduling != set.shared_spec.scheduling ||
                            shared_spec.priorities != set.shared_spec.priorities ||
                            shared_spec.allocation_overflow != set.shared_spec.allocation_overflow;
  const Json annotations = RolloutRecordPatch(plan);
  if (!scales && !changes_spec && annotations == nullptr) return;
  Json patch = {{"metadata", {{"uid", set.meta.uid}}},
                {"spec", kube::ThreeWayPatch(MutableSpecPatch(set.shared_spec),
                                             MutableSpecPatch(shared_spec))}};
  patch["spec"]["replicas"] = plan.replicas;
  if (annotations != nullptr) patch["metadata"]["annotations"] = annotations;
  writes.push_back(
      {{Verb::kMergePatch, model::kGameServerSets, set.meta.key, "", std::move(patch)}});
  const auto attach_event = [&](const char* reason, std::string message) {
    writes.back().success_events.push_back(
        {model::kFleets, fleet.meta, Event::Normal(reason, std::move(message))});
  };
  const std::string& name = set.meta.key.name;
  if (scales)
    attach_event("ScalingGameServerSet",
                 fmt::format("Scaled {} from {} to {}", name, set.replicas, plan.replicas));
  if (changes_spec)
    attach_event("UpdatingGameServerSet",
                 fmt::format("Gave {} the Fleet's scheduling, priorities and overflow", name));
}

void AddSetWrites(const model::Fleet* fleet, const SetPlan& plan,
                  std::vector<PlannedWrite>& writes) {
  const model::GameServerSet& set = *plan.set;
  const std::string& name = set.meta.key.name;
  if (plan.remove) {
    writes.push_back({DeleteRequest(model::kGameServerSets, set.meta),
                      {{model::kFleets, fleet->meta,
                        Event::Normal("DeletingGameServerSet", "Deleted " + name)}}});
    return;
  }
  const model::SharedSpec& shared_spec = plan.active ? fleet->shared_spec : set.shared_spec;
  if (fleet != nullptr) AddSetUpdate(*fleet, plan, shared_spec, writes);
  AddServerWrites(plan, shared_spec, writes);
  AddStatusWrite(model::kGameServerSets, set.meta, set.status, plan.status, writes);
}

}  // namespace

Json ReplicaStatusJson(const model::ReplicaStatus& counts, bool of_set) {
  Json status = {{"replicas", counts.replicas},
                 {"readyReplicas", counts.ready},
                 {"reservedReplicas", counts.reserved},
                 {"allocatedReplicas", counts.allocated}};
  if (of_set) status["shutdownReplicas"] = counts.shutdown;
  if (!of_set) status["allocations"] = counts.allocations;
  for (const auto& [field, sums] :
       {std::pair("counters", &counts.counters), {"lists", &counts.lists}}) {
    for (const auto& [name, sum] : *sums) {
      status[field][name] = {{"count", sum.count},
                             {"capacity", sum.capacity},
                             {"allocatedCount", sum.allocated_count},
                             {"allocatedCapacity", sum.allocated_capacity}};
    }
  }
  if (counts.players)
    status["players"] = {{"count", counts.players->count}, {"capacity", counts.players->capacity}};
  const auto add_condition = [&status](const char* type, const std::string& reason,
                                       const std::string& message) {
    status["conditions"].push_back(
        {{"type", type}, {"status", "True"}, {"reason", reason}, {"message", message}});
  };
  if (counts.failure)
    add_condition("ReplicaFailure", counts.failure->reason, counts.failure->message);
  if (counts.rollout_held)
    add_condition(model::kRolloutHeldCondition, "ServersFailAfterReady", *counts.rollout_held);
  return status;
}

Json ServerFromTemplate(const model::SharedSpec& shared_spec) {
  Json server = WithTemplateMetadata(model::kGameServers, shared_spec.server_template);
  const Json& spec = At(shared_spec.server_template, {"spec"});
  server["spec"] = spec.is_object() ? spec : Json::object();
  server["spec"]["scheduling"] = model::NameOf(shared_spec.scheduling);
  return server;
}

std::vector<PlannedWrite> WritesFor(const FleetSnapshot& snapshot, const FleetPlan& plan,
                                    int attempt) {
  std::vector<PlannedWrite> writes;
  if (plan.new_set_replicas) {
    writes.push_back(CreateSet(*snapshot.fleet, snapshot.fleet->shared_spec.server_template,
                               *plan.new_set_replicas, attempt));
    if (!plan.previous_template.empty())
      writes.back().request.body["metadata"]["annotations"][model::kPreviousTemplateAnnotation] =
          plan.previous_template;
  }
  if (plan.template_to_restore != nullptr)
    writes.push_back(CreateSet(*snapshot.fleet, plan.template_to_restore, 0, attempt));
  for (const SetPlan& set : plan.sets) AddSetWrites(snapshot.fleet, set, writes);
  if (snapshot.fleet != nullptr)
    AddStatusWrite(model::kFleets, snapshot.fleet->meta, snapshot.fleet->status, plan.status,
                   writes);
  return writes;
}

}  // namespace scrim::fleet
