#include "fleet/writes.h"

#include "base/hash.h"
#include "kube/patch.h"
#include "model/game_server_patch.h"

namespace scrim::fleet {
namespace {

using kube::Notice;
using kube::Verb;

/// The labels and annotations of the template.
Json Decorated(const kube::Resource& resource, const model::Blueprint& blueprint) {
  Json object = {
      {"apiVersion", resource.ApiVersion()}, {"kind", resource.kind}, {"metadata", Json::object()}};
  for (const char* map : {"labels", "annotations"}) {
    if (const Json& given = At(*blueprint.server, {"metadata", map}); given.is_object())
      object["metadata"][map] = given;
  }
  return object;
}

/// A merge patch for what a set takes from its Fleet and may change.
Json Settings(const model::Blueprint& blueprint) {
  Json spec = {{"scheduling", model::NameOf(blueprint.scheduling)},
               {"priorities", nullptr},
               {"allocationOverflow", nullptr}};
  for (const model::Priority& priority : blueprint.priorities) {
    spec["priorities"].push_back(
        {{"type", priority.type == model::Priority::Type::kCounter ? "Counter" : "List"},
         {"key", priority.key},
         {"order", priority.descending ? "Descending" : "Ascending"}});
  }
  if (blueprint.overflow != model::MetadataPatch()) {
    spec["allocationOverflow"] = {{"labels", blueprint.overflow.labels},
                                  {"annotations", blueprint.overflow.annotations}};
  }
  return spec;
}

Write CreateSet(const model::Fleet& fleet, int replicas, int attempt) {
  const kube::Key& key = fleet.meta.key;
  const std::string name =
      fmt::format("{}-{}", key.name.substr(0, 57),
                  Hex(Hash(fleet.meta.uid, fleet.blueprint.server_id + attempt)).substr(0, 5));
  Json set = Decorated(model::kGameServerSets, fleet.blueprint);
  set["metadata"]["name"] = name;
  set["metadata"]["labels"][model::kFleetLabel] = key.name;
  set["metadata"]["ownerReferences"][0] = kube::OwnerReference(model::kFleets, fleet.meta);
  set["spec"] = {{"replicas", replicas}, {"template", *fleet.blueprint.server}};
  set["spec"].merge_patch(Settings(fleet.blueprint));
  return {{Verb::kCreate, model::kGameServerSets, {.ns = key.ns}, "", std::move(set)},
          {{model::kFleets, fleet.meta, Notice::Normal("CreatingGameServerSet", "Made " + name)}}};
}

kube::Request CreateServer(const model::GameServerSet& set, const model::Blueprint& blueprint) {
  Json server = ServerFrom(blueprint);
  Json& metadata = server["metadata"];
  metadata["generateName"] = set.meta.key.name + "-";
  metadata["labels"][model::kSetLabel] = set.meta.key.name;
  if (!set.fleet_label.empty()) metadata["labels"][model::kFleetLabel] = set.fleet_label;
  metadata["ownerReferences"][0] = kube::OwnerReference(model::kGameServerSets, set.meta);
  return {Verb::kCreate, model::kGameServers, {.ns = set.meta.key.ns}, "", std::move(server)};
}

kube::Request Deletion(const kube::Resource& resource, const kube::Meta& object) {
  return {Verb::kDelete,
          resource,
          object.key,
          "",
          {{"propagationPolicy", "Background"},
           {"preconditions", {{"uid", object.uid}, {"resourceVersion", object.resource_version}}}}};
}

// It writes a final state with a precondition instead of deleting: an allocation that we have not
// seen yet then makes the write fail, and the match survives.
kube::Request Ending(const model::GameServer& server, model::State state, const char* why) {
  model::GameServer after = server;
  after.End(state, why, Time());
  return model::PatchGameServer(server, after);
}

Json Spelt(const model::Headcount& heads, bool of_set) {
  Json status = {{"replicas", heads.replicas},
                 {"readyReplicas", heads.ready},
                 {"reservedReplicas", heads.reserved},
                 {"allocatedReplicas", heads.allocated}};
  if (of_set) status["shutdownReplicas"] = heads.shutdown;
  for (const auto& [field, sums] :
       {std::pair("counters", &heads.counters), {"lists", &heads.lists}}) {
    for (const auto& [name, sum] : *sums) {
      status[field][name] = {{"count", sum.count},
                             {"capacity", sum.capacity},
                             {"allocatedCount", sum.allocated_count},
                             {"allocatedCapacity", sum.allocated_capacity}};
    }
  }
  if (heads.players)
    status["players"] = {{"count", heads.players->count}, {"capacity", heads.players->capacity}};
  if (heads.trouble) {
    status["conditions"][0] = {{"type", "ReplicaFailure"},
                               {"status", "True"},
                               {"reason", heads.trouble->reason},
                               {"message", heads.trouble->message}};
  }
  return status;
}

/// It has no precondition, since a wrong status is put right by the next pass.
void AddStatus(const kube::Resource& resource, const kube::Meta& object,
               const std::optional<model::Headcount>& old, const model::Headcount& heads,
               std::vector<Write>& writes) {
  if (old == heads) return;
  const bool of_set = resource.Is(model::kGameServerSets);
  const Json patch = kube::ThreeWayPatch(old ? Spelt(*old, of_set) : Json(), Spelt(heads, of_set));
  Write& write = writes.emplace_back(
      Write{{Verb::kMergePatch, resource, object.key, "status", {{"status", patch}}}});
  if (heads.trouble && (!old || old->trouble != heads.trouble))
    write.report = {resource, object, {heads.trouble->reason, heads.trouble->message}};
}

void AddServerWrites(const SetPlan& plan, const model::Blueprint& blueprint,
                     std::vector<Write>& writes) {
  const model::GameServerSet& set = *plan.set;
  const auto report = [&](std::size_t count, const char* reason, const char* deed) {
    if (count == 0) return;
    writes.back().report = {
        model::kGameServerSets, set.meta,
        Notice::Normal(reason, fmt::format("{} {} of its servers", deed, count))};
  };
  for (int i = 0; i < plan.create; ++i) writes.push_back({CreateServer(set, blueprint)});
  report(plan.create, "SuccessfulCreate", "Making");
  for (const model::GameServer* server : plan.on_down_nodes) {
    writes.push_back({Ending(*server, model::State::kUnhealthy, model::kNodeDown),
                      {{model::kGameServers, server->meta, {"Unhealthy", model::kNodeDown}}}});
  }
  for (const model::GameServer* server : plan.dismiss)
    writes.push_back({Ending(*server, model::State::kShutdown, model::kDismissed)});
  for (const model::GameServer* server : plan.discard)
    writes.push_back({Deletion(model::kGameServers, server->meta)});
  report(plan.dismiss.size() + plan.discard.size(), "SuccessfulDelete", "Removing");
  for (const model::GameServer* server : plan.overflow) {
    model::GameServer after = *server;
    blueprint.overflow.ApplyTo(after);
    writes.push_back({model::PatchGameServer(*server, after)});
  }
}

void AddSetWrites(const model::Fleet* fleet, const SetPlan& plan, std::vector<Write>& writes) {
  const model::GameServerSet& set = *plan.set;
  const std::string& name = set.meta.key.name;
  if (plan.remove) {
    writes.push_back({Deletion(model::kGameServerSets, set.meta),
                      {{model::kFleets, fleet->meta,
                        Notice::Normal("DeletingGameServerSet", "Deleted " + name)}}});
    return;
  }
  const model::Blueprint& blueprint = plan.active ? fleet->blueprint : set.blueprint;
  if (plan.replicas != set.replicas || Settings(blueprint) != Settings(set.blueprint)) {
    Json patch = {{"metadata", {{"uid", set.meta.uid}}},
                  {"spec", kube::ThreeWayPatch(Settings(set.blueprint), Settings(blueprint))}};
    patch["spec"]["replicas"] = plan.replicas;
    writes.push_back(
        {{Verb::kMergePatch, model::kGameServerSets, set.meta.key, "", std::move(patch)}});
  }
  if (plan.replicas != set.replicas) {
    writes.back().report = {
        model::kFleets, fleet->meta,
        Notice::Normal("ScalingGameServerSet",
                       fmt::format("Scaled {} from {} to {}", name, set.replicas, plan.replicas))};
  }
  AddServerWrites(plan, blueprint, writes);
  AddStatus(model::kGameServerSets, set.meta, set.status, plan.status, writes);
}

}  // namespace

Json ServerFrom(const model::Blueprint& blueprint) {
  Json server = Decorated(model::kGameServers, blueprint);
  const Json& spec = At(*blueprint.server, {"spec"});
  server["spec"] = spec.is_object() ? spec : Json::object();
  server["spec"]["scheduling"] = Settings(blueprint)["scheduling"];
  return server;
}

std::vector<Write> WritesFor(const Family& family, const Plan& plan, int attempt) {
  std::vector<Write> writes;
  if (plan.new_set) writes.push_back(CreateSet(*family.fleet, *plan.new_set, attempt));
  for (const SetPlan& set : plan.sets) AddSetWrites(family.fleet, set, writes);
  if (family.fleet != nullptr)
    AddStatus(model::kFleets, family.fleet->meta, family.fleet->status, plan.status, writes);
  return writes;
}

}  // namespace scrim::fleet
