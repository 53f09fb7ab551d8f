#include "fakes/kube/kinds.h"

#include <algorithm>

#include "base/field.h"
#include "fakes/kube/built_in/schemas.h"
#include "model/crds.h"

namespace scrim::fakes {
namespace {

/// The built-in kinds whose `metadata.generation` counts the changes of their spec.
constexpr std::array<std::string_view, 16> kWithGeneration{"CronJob",
                                                           "CustomResourceDefinition",
                                                           "DaemonSet",
                                                           "Deployment",
                                                           "EndpointSlice",
                                                           "Ingress",
                                                           "IngressClass",
                                                           "Job",
                                                           "MutatingWebhookConfiguration",
                                                           "NetworkPolicy",
                                                           "Pod",
                                                           "PodDisruptionBudget",
                                                           "PriorityClass",
                                                           "ReplicaSet",
                                                           "StatefulSet",
                                                           "ValidatingWebhookConfiguration"};

constexpr std::array kAggregated{std::pair("allocation.agones.dev/v1", "GameServerAllocation"),
                                 std::pair("stable.agones.dev/v1alpha1", "GameServer"),
                                 std::pair("stable.agones.dev/v1alpha1", "Fleet")};

std::string PluralOf(const std::string& kind) {
  std::string name = Lowercase(kind);
  if (name == "endpoints") return name;
  if (name.ends_with('s') || name.ends_with('x') || name.ends_with("ch")) return name + "es";
  if (name.ends_with('y') && !name.ends_with("ay") && !name.ends_with("ey"))
    return name.substr(0, name.size() - 1) + "ies";
  return name + "s";
}

std::string_view GroupOf(std::string_view api_version) {
  const std::size_t slash = api_version.find('/');
  return slash == std::string_view::npos ? "" : api_version.substr(0, slash);
}

kube::Resource ResourceOf(const std::string& api_version, const std::string& kind) {
  return {std::string(GroupOf(api_version)), Split(api_version, '/').back(), PluralOf(kind), kind};
}

/// One for each version that is served, with the stored version first.
std::vector<Kind> ReadDefinition(const Field& object) {
  const Field spec = object["spec"];
  const Field names = spec["names"];
  std::vector<Kind> kinds;
  for (const Field& version : spec["versions"].Items()) {
    if (!version["served"].Bool(true)) continue;
    const Field subresources = version["subresources"];
    Kind kind{.resource = {spec.Required("group").String(), version["name"].String(),
                           names.Required("plural").String(), names.Required("kind").String(),
                           spec["scope"].String() != "Cluster"},
              .short_names = names["shortNames"].StringList(),
              .status_subresource = subresources["status"].present(),
              .scalable = subresources["scale"]["specReplicasPath"].String() == ".spec.replicas",
              .generation = true,
              .custom = true,
              .schema = version["schema"]["openAPIV3Schema"].json()};
    kind.rules = Schema(kind.schema);
    if (kind.schema.is_object()) kind.schema = WithObjectMeta(std::move(kind.schema));
    kinds.insert(version["storage"].Bool() ? kinds.begin() : kinds.end(), std::move(kind));
  }
  return kinds;
}

Kind ReadBuiltInKind(const Field& row) {
  Kind kind{.resource = ResourceOf(row["apiVersion"].String(), row["kind"].String()),
            .short_names = row["shortNames"].StringList(),
            .status_subresource = row["status"].Bool(),
            .scalable = row["scale"].Bool(),
            .generation = std::ranges::count(kWithGeneration, row["kind"].String()) > 0,
            .schema = BuiltInSchema(row["type"].String())};
  kind.resource.plural = row["plural"].String();
  kind.resource.namespaced = row["namespaced"].Bool();
  kind.rules = Schema(kind.schema);
  return kind;
}

const std::vector<Kind>& BuiltIn() {
  static const std::vector<Kind> kKinds = [] {
    std::vector<Kind> kinds;
    for (const Json& row : BuiltInKindTable().elements())
      kinds.push_back(Decode(row, ReadBuiltInKind).value());
    for (const Json& definition : model::CustomResourceDefinitions())
      kinds.push_back(Decode(definition, ReadDefinition).value()[0]);
    for (const auto& [api_version, kind] : kAggregated)
      kinds.push_back({.resource = ResourceOf(api_version, kind), .aggregated = true});
    return kinds;
  }();
  return kKinds;
}

/// Every request looks its kind up.
const std::multimap<std::string, const Kind*>& BuiltInByPlural() {
  static const auto kIndex = [] {
    std::multimap<std::string, const Kind*> index;
    for (const Kind& kind : BuiltIn()) index.emplace(kind.resource.plural, &kind);
    return index;
  }();
  return kIndex;
}

}  // namespace

template <typename Predicate>
const Kind* Kinds::First(Predicate matches) const {
  if (const auto found = std::ranges::find_if(BuiltIn(), matches); found != BuiltIn().end())
    return &*found;
  const auto found = std::ranges::find_if(added_, matches);
  return found == added_.end() ? nullptr : &*found;
}

const std::vector<Kind>& Kinds::Standard() { return BuiltIn(); }

const Kind* Kinds::Find(const kube::Resource& resource) const {
  const auto is_exact = [&](const Kind& kind) {
    return kind.resource.Is(resource) && kind.resource.version == resource.version;
  };
  for (auto [entry, end] = BuiltInByPlural().equal_range(resource.plural); entry != end; ++entry) {
    if (is_exact(*entry->second)) return entry->second;
  }
  if (const Kind* exact = First(is_exact)) return exact;
  return First([&](const Kind& kind) { return kind.resource.Is(resource); });
}

const Kind* Kinds::Of(const Json& object) const {
  const kube::Resource given = ResourceOf(object["apiVersion"].text(), object["kind"].text());
  const Kind* preferred = First([&](const Kind& kind) {
    return kind.resource.kind == given.kind && kind.resource.group == given.group;
  });
  if (preferred == nullptr) return nullptr;
  return Find({given.group, given.version, preferred->resource.plural});
}

Result<void> Kinds::CheckServed(const Json& object) const {
  const std::string& version = object["apiVersion"].text();
  const std::string& name = object["kind"].text();
  const Kind* found = Of(object);
  if (found != nullptr && found->resource.ApiVersion() == version) return {};
  const std::string_view group = GroupOf(version);
  Strings in_group;
  for (const Kind& kind : BuiltIn()) {
    if (kind.resource.group == group) in_group.push_back(kind.resource.kind);
  }
  // The group of a CustomResourceDefinition has a dot.
  const bool may_be_custom = in_group.empty() && group.find('.') != std::string_view::npos;
  if (may_be_custom && (found == nullptr || found->assumed)) return {};
  if (found == nullptr)
    found = First([&](const Kind& kind) { return kind.resource.kind == name && !kind.assumed; });
  return Fail("no matches for kind {} in version {}{}", Quote(name), Quote(version),
              found != nullptr ? fmt::format(" (it is in {})", found->resource.ApiVersion())
                               : Suggest(name, in_group));
}

Result<const Kind*> Kinds::Named(const std::string& name) const {
  const std::size_t dot = name.find('.');
  const std::string word = Lowercase(name.substr(0, dot));
  const std::string group = dot == std::string::npos ? "" : name.substr(dot + 1);
  Strings known;
  const Kind* found = First([&](const Kind& kind) {
    const kube::Resource& resource = kind.resource;
    known.push_back(Lowercase(resource.kind));
    return (word == known.back() || word == resource.plural ||
            std::ranges::count(kind.short_names, word) > 0) &&
           (group.empty() || group == resource.group ||
            group == resource.version + "." + resource.group);
  });
  if (found == nullptr) return Fail("unknown kind {}{}", Quote(name), Suggest(word, known));
  return found;
}

void Kinds::Define(const Json& object) {
  if (StringAt(object, {"kind"}) != "CustomResourceDefinition") return;
  const auto versions = Decode(object, ReadDefinition).value_or(std::vector<Kind>());
  if (!versions.empty() && Find(versions[0].resource) == nullptr)
    added_.insert(added_.end(), versions.begin(), versions.end());
}

const Kind& Kinds::FindOrAssume(const Json& object) {
  if (const Kind* known = Of(object)) return *known;
  return added_.emplace_back(
      Kind{.resource = ResourceOf(StringAt(object, {"apiVersion"}), StringAt(object, {"kind"})),
           .generation = true,
           .custom = true,
           .assumed = true});
}

}  // namespace scrim::fakes
