#include "fakes/kube/quota.h"

#include "fakes/kube/statuses.h"
#include "kube/meta.h"
#include "kube/quantity.h"

namespace scrim::fakes {

tl::expected<void, kube::Status> CheckQuotas(const ObjectStore& store,
                                             const kube::Resource& resource, const kube::Key& key) {
  if (!resource.namespaced) return {};
  for (const kube::ObjectPtr& quota : store.In(kube::kQuotas, key.ns)) {
    for (const auto& [name, amount] : At(*quota, {"spec", "hard"}).items()) {
      const bool of_running = name == "pods" && resource.Is(kube::kPods);
      const std::optional<long double> billionths = kube::QuantityOf(amount);
      if (!billionths || (!of_running && name != "count/" + resource.Name())) continue;
      const auto used =
          std::ranges::count_if(store.In(resource, key.ns), [of_running](const auto& object) {
            const std::string& phase = StringAt(*object, {"status", "phase"});
            return !of_running || (phase != "Succeeded" && phase != "Failed");
          });
      if (static_cast<long double>(used + 1) * 1e9L <= *billionths) continue;
      return Forbidden(fmt::format("{} {} is forbidden: exceeded quota: {}, with {}={} in use",
                                   resource.Name(), Quote(key.name), kube::KeyOf(*quota).name, name,
                                   used));
    }
  }
  return {};
}

}  // namespace scrim::fakes
