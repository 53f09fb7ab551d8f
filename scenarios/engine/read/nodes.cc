#include "scenarios/engine/read/nodes.h"

#include <set>

#include "fakes/cluster/scheduler/schedulable_node.h"
#include "fakes/kube/validation.h"
#include "kube/meta.h"
#include "kube/names.h"

namespace scrim::scenarios {
namespace {

constexpr int kMaxPoolNodes = 10'000;

/// From `name`, `labels`, `allocatable` and `taints`.
Json ReadNodeManifest(const Field& node) {
  Json object = kube::NewObject(kube::kNodes, {.name = node.Required("name").String()});
  object["metadata"]["labels"] = node["labels"].Map();
  if (!node["allocatable"].Keys().empty())
    object["status"]["allocatable"] = node["allocatable"].json();
  for (const std::string& resource : node["allocatable"].Keys()) {
    const Strings standard{"cpu", "memory", "pods", "ephemeral-storage"};
    if (std::ranges::count(standard, resource) == 0 && resource.find('/') == std::string::npos &&
        !resource.starts_with("hugepages-"))
      node["allocatable"][resource].Invalid("is no resource of a node" +
                                            Suggest(resource, standard));
  }
  for (const Field& taint : node["taints"].Items()) {
    taint.AllowOnly({"key", "value", "effect"});
    object["spec"]["taints"].push_back(taint.json());
  }
  if (const auto valid = fakes::Validate(*fakes::Kinds().Find(kube::kNodes), object, nullptr);
      !valid)
    node.Invalid(valid.error().message);
  return object;
}

void ReadPoolSize(const Field& field, fakes::NodePool& pool) {
  pool.count = field["count"].Int(field["min"].Int(1), 0, kMaxPoolNodes);
  pool.min = field["min"].Int(pool.count);
  pool.start_after = field["startAfter"].AsDuration(pool.start_after);
  if (field["max"].present()) pool.max = field["max"].Int(0, 0, kMaxPoolNodes);
  for (const char* key : {"min", "startAfter"}) {
    if (field[key].present() && !pool.max)
      field[key].Invalid("needs max; without it the pool never changes");
  }
  if (pool.count < pool.min) field["count"].Invalid("must not be less than min");
  if (pool.max && *pool.max < pool.count)
    field["max"].Invalid("must not be less than count or min");
}

fakes::NodePool ReadNodePool(const Field& field) {
  field.AllowOnly({"name", "count", "min", "max", "startAfter", "zones", "labels", "taints",
                   "allocatable", "pricePerHour"});
  fakes::NodePool pool{.name = field["name"].String(), .node = ReadNodeManifest(field)};
  if (!kube::IsDnsLabel(pool.name) || pool.name.size() > 50)
    field["name"].Invalid("must be a lower-case DNS label of at most 50 characters");
  ReadPoolSize(field, pool);
  if (!field["zones"].Items().empty()) pool.zones = field["zones"].StringList();
  std::set<std::string> zones;
  for (const Field& zone : field["zones"].Items()) {
    if (zone.String().empty() || !kube::IsLabelValue(zone.String()))
      zone.Invalid("must be a label's value");
    if (!zones.insert(zone.String()).second) zone.Invalid("is listed twice");
    if (field["labels"][fakes::kZoneLabel].present()) zone.Invalid("is also given in labels");
  }
  if (const Field price = field["pricePerHour"]; price.present()) {
    pool.price_per_hour = price.json().number_or(-1.0);
    const bool in_range = pool.price_per_hour >= 0 && pool.price_per_hour <= 1e9;
    if (!in_range) price.Invalid("must be a number without a currency, such as 0.38");
  }
  return pool;
}

}  // namespace

void ReadNodesAndPools(const Field& root, Scenario& scenario) {
  std::set<std::string> pool_names;
  std::int64_t most_nodes = 0;
  for (const Field& field : root["nodePools"].Items()) {
    const fakes::NodePool& pool = scenario.node_pools.emplace_back(ReadNodePool(field));
    if (!pool_names.insert(pool.name).second) field["name"].Invalid("is listed twice");
    most_nodes += pool.max.value_or(pool.count);
    if (most_nodes > kMaxPoolNodes)
      field.Invalid(fmt::format("the pools may have at most {} nodes in all", kMaxPoolNodes));
  }

  ApplyStep apply;
  if (!root["nodes"].present() && pool_names.empty())
    apply.manifests.push_back({kube::kNodes, kube::NewObject(kube::kNodes, {.name = "node-1"})});
  std::set<std::string> names;
  for (const Field& node : root["nodes"].Items()) {
    node.AllowOnly({"name", "labels", "allocatable", "taints"});
    const std::string name = node.Required("name").String();
    if (!names.insert(name).second) node["name"].Invalid(Quote(name) + " is listed twice");
    if (pool_names.contains(name.substr(0, name.rfind('-'))) && ParseInt(Split(name, '-').back()))
      node["name"].Invalid("is the name of a pool's node");
    apply.manifests.push_back({kube::kNodes, ReadNodeManifest(node)});
  }
  for (Manifest& node : apply.manifests) AddKubeletReport(node.object, scenario.node_names);
  scenario.nodes = {1, "nodes", std::move(apply)};
}

void AddKubeletReport(Json& node, Strings& names) {
  fakes::AddKubeletLabels(node);
  const std::string name = kube::KeyOf(node).name;
  if (std::ranges::count(names, name) == 0) names.push_back(name);
  if (!kube::UidOf(node).empty() || At(node, {"status"}).contains("addresses")) return;
  const auto number = std::ranges::find(names, name) - names.begin();
  const Json address = {{"type", "InternalIP"},
                        {"address", fmt::format("192.168.{}.{}", number / 250, number % 250 + 1)}};
  node.Merge({{"status", {{"addresses", Json::array({address})}}}});
}

}  // namespace scrim::scenarios
