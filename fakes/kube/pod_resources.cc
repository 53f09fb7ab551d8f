#include "fakes/kube/pod_resources.h"

#include <cmath>

#include "kube/quantity.h"

namespace scrim::fakes {
namespace {

/// About a petabyte. Sums stop here, so that none overflows.
constexpr std::int64_t kLargestAmount = std::int64_t{1} << 60;

void AddResources(const ResourceList& list, ResourceList& sum) {
  for (const auto& [name, amount] : list) sum[name] = std::min(sum[name] + amount, kLargestAmount);
}

void RaiseResources(const ResourceList& list, ResourceList& most) {
  for (const auto& [name, amount] : list) most[name] = std::max(most[name], amount);
}

}  // namespace

ResourceList ReadResourceList(const Field& list) {
  ResourceList amounts;
  for (const auto& [name, value] : list.json().members()) {
    if (const std::optional<long double> billionths = kube::QuantityOf(value))
      amounts[name] = static_cast<std::int64_t>(
          std::clamp<long double>(std::ceil(*billionths / 1e6L), 0, kLargestAmount));
  }
  return amounts;
}

std::int64_t AmountOf(const ResourceList& list, std::string_view name) {
  const auto found = list.find(name);
  return found == list.end() ? 0 : found->second;
}

std::string FormatAmount(std::int64_t thousandths) {
  if (thousandths % 1000 != 0) return fmt::format("{}m", thousandths);
  std::int64_t amount = thousandths / 1000;
  const char* suffix = "";
  for (const char* larger : {"Ki", "Mi", "Gi", "Ti"}) {
    if (amount == 0 || amount % 1024 != 0) break;
    amount /= 1024;
    suffix = larger;
  }
  return fmt::format("{}{}", amount, suffix);
}

bool IsExtendedResource(std::string_view name) {
  return name.find('/') != std::string_view::npos &&
         name.find("kubernetes.io/") == std::string_view::npos;
}

std::vector<Field> AllContainersOf(const Field& pod_spec) {
  std::vector<Field> containers = pod_spec["initContainers"].Items();
  for (const Field& container : pod_spec["containers"].Items()) containers.push_back(container);
  return containers;
}

ResourceList PodTotal(const Field& pod_spec, std::string_view part, const ResourceList& fallbacks) {
  const auto of_container = [&](const Field& container) {
    ResourceList list = ReadResourceList(container["resources"][part]);
    list.insert(fallbacks.begin(), fallbacks.end());
    return list;
  };
  ResourceList total;
  ResourceList during_init;
  for (const Field& container : pod_spec["initContainers"].Items()) {
    ResourceList with_sidecars = total;
    AddResources(of_container(container), with_sidecars);
    RaiseResources(with_sidecars, during_init);
    if (container["restartPolicy"].String() == "Always") total = std::move(with_sidecars);
  }
  for (const Field& container : pod_spec["containers"].Items())
    AddResources(of_container(container), total);
  RaiseResources(during_init, total);
  for (const auto& [name, amount] : ReadResourceList(pod_spec["resources"][part]))
    total[name] = amount;
  ResourceList overhead = ReadResourceList(pod_spec["overhead"]);
  if (part == "limits")
    std::erase_if(overhead, [&total](const auto& entry) { return !total.contains(entry.first); });
  AddResources(overhead, total);
  return total;
}

}  // namespace scrim::fakes
