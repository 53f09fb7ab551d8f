#include "scenarios/engine/steps/proxy_check.h"

#include "kube/meta.h"

namespace scrim::scenarios {
namespace {

Result<void> FirstFailureAmongProxies(const World& world, const ProxyCheck& check) {
  Strings failing_proxies;
  std::string first_error;
  for (const auto& proxy : world.proxies()) {
    const Result<void> result = check.check(*proxy);
    if (result) continue;
    if (failing_proxies.empty()) first_error = result.error().message;
    failing_proxies.push_back(proxy->name());
  }
  if (failing_proxies.empty()) return {};
  const bool everywhere = failing_proxies.size() == world.proxies().size();
  return Fail("{}{}: {}", check.subject, everywhere ? "" : " through " + Join(failing_proxies),
              first_error);
}

/// Those that have the host's first label as their name, in its second if that is a namespace of
/// one.
std::vector<ObjectId> ServicesNamedBy(World& world, const std::string& host) {
  const Strings labels = Split(Split(host, ':')[0], '.');
  std::vector<ObjectId> services;
  for (const Json& service : world.Read(kube::kServices, {}).value_or(std::vector<Json>())) {
    const kube::Key key = kube::KeyOf(service);
    if (key.name != labels[0]) continue;
    if (labels.size() > 1 && key.ns == labels[1]) return {{kube::kServices, key}};
    services.push_back({kube::kServices, key});
  }
  return services;
}

}  // namespace

Result<void> CheckEveryProxy(StepContext& context, const ProxyCheck& check) {
  CheckCache& cache = context.check_cache();
  World& world = context.world();
  std::uint64_t proxy_changes = 0;
  for (const auto& proxy : world.proxies()) proxy_changes += proxy->changes();
  if (check.inputs_changed || cache.proxy_changes != proxy_changes) {
    cache.proxy_changes = proxy_changes;
    cache.result = FirstFailureAmongProxies(world, check);
  }
  if (!cache.result && cache.failure_is_final) cache.subjects = ServicesNamedBy(world, check.host);
  return cache.result;
}

}  // namespace scrim::scenarios
