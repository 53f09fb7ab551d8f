#include "fakes/kube/pod_admission/pod_admission.h"
#include "fakes/kube/pod_references.h"
#include "kube/meta.h"

namespace scrim::fakes {

Result<void> AdmitByServiceAccount(const ObjectStore& store, const std::set<std::string>& assumed,
                                   const Json& pod) {
  const kube::Key account{kube::KeyOf(pod).ns, ServiceAccountOf(pod["spec"])};
  if (assumed.contains(account.name) || store.Find(kube::kServiceAccounts, account) != nullptr)
    return {};
  return Fail("error looking up service account {}: serviceaccount {} not found",
              account.ToString(), Quote(account.name));
}

Result<void> AdmitByPriorityClass(const ObjectStore& store, Json& pod) {
  const std::string name = StringAt(pod, {"spec", "priorityClassName"});
  Json chosen = store.Find(kube::kPriorityClasses, {.name = name});
  if (const std::optional<int> value = SystemPriorityOf(name)) chosen = {{"value", *value}};
  if (!name.empty() && chosen == nullptr)
    return Fail("no PriorityClass with name {} was found", name);
  for (const auto& [key, candidate] : store.All(kube::kPriorityClasses)) {
    if (name.empty() && candidate["globalDefault"] == true) {
      chosen = candidate;
      pod["spec"]["priorityClassName"] = key.name;
    }
  }
  const int priority = At(chosen, {"value"}).number_or(0);
  if (At(pod, {"spec", "priority"}).number_or(priority) != priority)
    return Fail("spec.priority must be left out, or be the {} of its PriorityClass", priority);
  if (chosen == nullptr) return {};
  pod["spec"]["priority"] = priority;
  if (chosen.contains("preemptionPolicy"))
    pod["spec"]["preemptionPolicy"] = chosen["preemptionPolicy"];
  return {};
}

Result<void> AdmitByRuntimeClass(const ObjectStore& store, Json& pod) {
  const std::string name = StringAt(pod, {"spec", "runtimeClassName"});
  if (name.empty()) return {};
  const Json runtime = store.Find(kube::kRuntimeClasses, {.name = name});
  if (runtime == nullptr) return Fail("pod rejected: RuntimeClass {} not found", Quote(name));
  Json& spec = pod["spec"];
  if (const Json& overhead = runtime["overhead"]["podFixed"]; !overhead.empty())
    spec["overhead"] = overhead;
  for (const auto& [key, value] : runtime["scheduling"]["nodeSelector"].members())
    spec["nodeSelector"][key] = value;
  for (const Json& toleration : runtime["scheduling"]["tolerations"].elements())
    spec["tolerations"].push_back(toleration);
  return {};
}

}  // namespace scrim::fakes
