#include "fakes/kube/quota.h"

#include "kube/meta.h"

namespace scrim::fakes {
namespace {

constexpr std::int64_t kOneObject = 1000;

ResourceList ReadPodUsage(const Field& spec) {
  ResourceList usage;
  for (const auto& [name, amount] : PodTotal(spec, "requests")) {
    usage["requests." + name] = amount;
    if (!IsExtendedResource(name)) usage[name] = amount;
  }
  for (const auto& [name, amount] : PodTotal(spec, "limits")) usage["limits." + name] = amount;
  return usage;
}

bool IsInQuotaScope(const Json& requirement, const Json& pod_spec) {
  const Json& scope = requirement["scopeName"];
  if (scope == "Terminating" || scope == "NotTerminating")
    return pod_spec.contains("activeDeadlineSeconds") == (scope == "Terminating");
  if (scope == "BestEffort" || scope == "NotBestEffort") {
    const ResourceList& usage = DecodeOrDefault(pod_spec, ReadPodUsage);
    const bool best_effort = AmountOf(usage, "cpu") == 0 && AmountOf(usage, "memory") == 0;
    return best_effort == (scope == "BestEffort");
  }
  if (scope != "PriorityClass") return false;
  const Json& name = pod_spec["priorityClassName"];
  const Json& op = requirement["operator"];
  if (op == "In" || op == "NotIn")
    return (std::ranges::count(requirement["values"].elements(), name) > 0) == (op == "In");
  return name.text().empty() == (op == "DoesNotExist");
}

/// A quota with scopes covers only the Pods that are in all of them.
bool QuotaCovers(const Json& quota, const kube::Resource& resource, const Json& object) {
  Json::Elements scopes = At(quota, {"spec", "scopeSelector", "matchExpressions"}).elements();
  for (const Json& name : quota["spec"]["scopes"].elements())
    scopes.push_back({{"scopeName", name}});
  return std::ranges::all_of(scopes, [&](const Json& scope) {
    return resource.Is(kube::kPods) && IsInQuotaScope(scope, object["spec"]);
  });
}

/// What one object counts towards a quota.
ResourceList QuotaUsageOf(const Json& quota, const kube::Resource& resource, const Json& object) {
  if (object == nullptr || !QuotaCovers(quota, resource, object)) return {};
  const Json& spec = object["spec"];
  const Json& phase = object["status"]["phase"];
  const bool finished = resource.Is(kube::kPods) && (phase == "Succeeded" || phase == "Failed");
  ResourceList usage;
  if (resource.Is(kube::kPods) && !finished) usage = DecodeOrDefault(spec, ReadPodUsage);
  usage["count/" + resource.Name()] = kOneObject;
  if (resource.group.empty() && !finished) usage[resource.plural] = kOneObject;
  if (resource.Is(kube::kServices)) {
    if (spec["type"] == "LoadBalancer") usage["services.loadbalancers"] = kOneObject;
    if (spec["type"] == "LoadBalancer" || spec["type"] == "NodePort")
      usage["services.nodeports"] = kOneObject * std::ssize(spec["ports"].elements());
  }
  if (resource.plural == "persistentvolumeclaims")
    usage["requests.storage"] =
        AmountOf(DecodeOrDefault(spec["resources"]["requests"], ReadResourceList), "storage");
  return usage;
}

/// Under a quota on CPU or memory, each container must state that request or limit.
Strings FindUnstatedResources(const ResourceList& hard, const Json& pod_spec) {
  Strings unstated;
  for (const auto& [name, most] : hard) {
    const std::string resource = Split(name, '.').back();
    if (resource != "cpu" && resource != "memory") continue;
    const char* part = name.starts_with("limits.") ? "limits" : "requests";
    if (pod_spec["resources"][part].contains(resource)) continue;
    Strings containers;
    for (const char* list : {"initContainers", "containers"}) {
      for (const Json& container : pod_spec[list].elements()) {
        if (!container["resources"][part].contains(resource))
          containers.push_back(container["name"].text());
      }
    }
    std::ranges::sort(containers);
    if (!containers.empty())
      unstated.push_back(fmt::format("{} for: {}", name, Join(containers, ",")));
  }
  return unstated;
}

}  // namespace

Quotas::Quotas(ObjectStore& store)
    : store_(store), changes_(store.OnChange(std::bind_front(&Quotas::OnChange, this))) {}

void Quotas::OnChange(const StoreChange& change) {
  if (used_.empty()) return;
  if (change.Is(kube::kQuotas)) used_.erase(change.key);
  const kube::Resource& resource = change.kind->resource;
  for (auto entry = used_.lower_bound({change.key.ns, ""});
       entry != used_.end() && entry->first.ns == change.key.ns; ++entry) {
    const auto used = entry->second.find(resource.Name());
    if (used == entry->second.end()) continue;
    const Json quota = store_.Find(kube::kQuotas, entry->first);
    for (const auto& [name, amount] : QuotaUsageOf(quota, resource, change.before))
      used->second[name] -= amount;
    for (const auto& [name, amount] : QuotaUsageOf(quota, resource, change.after))
      used->second[name] += amount;
  }
}

const ResourceList& Quotas::UsedOf(const Json& quota, const kube::Resource& resource) {
  const kube::Key key = kube::KeyOf(quota);
  const auto [used, is_new] = used_[key].try_emplace(resource.Name());
  if (!is_new) return used->second;
  for (const Json& object : store_.In(resource, key.ns)) {
    for (const auto& [name, amount] : QuotaUsageOf(quota, resource, object))
      used->second[name] += amount;
  }
  return used->second;
}

Result<void> Quotas::Admit(const kube::Resource& resource, const Json& object) {
  if (!resource.namespaced) return {};
  for (const Json& quota : store_.In(kube::kQuotas, kube::KeyOf(object).ns)) {
    const ResourceList& hard = DecodeOrDefault(quota["spec"]["hard"], ReadResourceList);
    const std::string quota_name = kube::KeyOf(quota).name;
    if (resource.Is(kube::kPods) && QuotaCovers(quota, resource, object)) {
      if (const Strings unstated = FindUnstatedResources(hard, object["spec"]); !unstated.empty())
        return Fail("failed quota: {}: must specify {}", quota_name, Join(unstated, "; "));
    }
    for (const auto& [name, amount] : QuotaUsageOf(quota, resource, object)) {
      if (amount == 0 || !hard.contains(name)) continue;
      const std::int64_t used = AmountOf(UsedOf(quota, resource), name);
      if (used + amount <= hard.at(name)) continue;
      return Fail("exceeded quota: {0}, requested: {1}={2}, used: {1}={3}, limited: {1}={4}",
                  quota_name, name, FormatAmount(amount), FormatAmount(used),
                  FormatAmount(hard.at(name)));
    }
  }
  return {};
}

}  // namespace scrim::fakes
