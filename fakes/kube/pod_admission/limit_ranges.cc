#include "fakes/kube/pod_admission/pod_admission.h"
#include "fakes/kube/pod_resources.h"
#include "kube/meta.h"

namespace scrim::fakes {
namespace {

/// A limit defaults to `max`, and a request to the default limit or else to `min`.
void AddContainerDefaults(const Json& item, Json& container) {
  const auto fill = [&](const char* part, std::initializer_list<const char*> sources) {
    for (const char* source : sources) {
      for (const auto& [name, amount] : item[source].members())
        container["resources"][part].SetIfMissing(name, amount);
    }
  };
  fill("limits", {"default", "max"});
  fill("requests", {"defaultRequest", "default", "max", "min"});
}

void CheckLimitBounds(const Field& item, const ResourceList& requests, const ResourceList& limits,
                      Strings& problems) {
  const std::string type = item["type"].String();
  const auto describe = [](const ResourceList& list, const std::string& name, const char* noun) {
    return list.contains(name) ? fmt::format("{} is {}", noun, FormatAmount(list.at(name)))
                               : fmt::format("no {} is specified", noun);
  };
  for (const auto& [name, least] : ReadResourceList(item["min"])) {
    if (AmountOf(requests, name) < least)
      problems.push_back(fmt::format("minimum {} usage per {} is {}, but {}", name, type,
                                     FormatAmount(least), describe(requests, name, "request")));
  }
  for (const auto& [name, most] : ReadResourceList(item["max"])) {
    if (!limits.contains(name) || limits.at(name) > most)
      problems.push_back(fmt::format("maximum {} usage per {} is {}, but {}", name, type,
                                     FormatAmount(most), describe(limits, name, "limit")));
  }
  for (const auto& [name, ratio] : ReadResourceList(item["maxLimitRequestRatio"])) {
    const auto request = static_cast<double>(AmountOf(requests, name));
    const auto limit = static_cast<double>(AmountOf(limits, name));
    if (limit == 0 || limit * 1000 > request * static_cast<double>(ratio))
      problems.push_back(fmt::format("{} max limit to request ratio per {} is {}, but {} and {}",
                                     name, type, FormatAmount(ratio),
                                     describe(limits, name, "limit"),
                                     describe(requests, name, "request")));
  }
}

Strings FindLimitViolations(const Json& item_json, const Json& pod) {
  Strings problems;
  std::optional<FieldError> unused;
  const Field item(item_json, unused);
  const Field spec = Field(pod, unused)["spec"];
  if (item_json["type"] == "Pod")
    CheckLimitBounds(item, PodTotal(spec, "requests"), PodTotal(spec, "limits"), problems);
  if (item_json["type"] != "Container") return problems;
  for (const Field& container : AllContainersOf(spec)) {
    CheckLimitBounds(item, ReadResourceList(container["resources"]["requests"]),
                     ReadResourceList(container["resources"]["limits"]), problems);
  }
  return problems;
}

}  // namespace

Result<void> AdmitByLimitRanges(const ObjectStore& store, Json& pod) {
  Json::Elements items;
  for (const Json& range : store.In(kube::kLimitRanges, kube::KeyOf(pod).ns))
    std::ranges::copy(range["spec"]["limits"].elements(), std::back_inserter(items));
  for (const Json& item : items) {
    for (const char* list : {"initContainers", "containers"}) {
      if (item["type"] != "Container" || !At(pod, {"spec"}).contains(list)) continue;
      for (Json& container : pod["spec"][list].mutable_elements())
        AddContainerDefaults(item, container);
    }
  }
  for (const Json& item : items) {
    if (const Strings problems = FindLimitViolations(item, pod); !problems.empty())
      return Fail("{}", Join(problems));
  }
  return {};
}

}  // namespace scrim::fakes
