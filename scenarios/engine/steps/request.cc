#include "model/pod.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

using fakes::RoutingResult;

std::string FormatHosts(const std::set<HostPort>& hosts) {
  Strings texts;
  for (const HostPort& host : hosts) texts.push_back(host.ToString());
  return "[" + Join(texts) + "]";
}

std::string FormatHttpStatus(int status) {
  return status == RoutingResult::kRefused ? "no connection" : std::to_string(status);
}

std::string_view FormatHttpVersion(fakes::HttpVersion version) {
  return version == fakes::HttpVersion::kHttp1 ? "http1" : "http2";
}

bool IsReadyPod(const Json& object) {
  const model::Pod& pod = DecodeOrDefault(object, model::ReadPod);
  return pod.ready && !pod.meta.deleting;
}

/// The ready Pods' addresses in the IP families that the request reaches. If it reaches nothing,
/// each Pod's first address.
Result<std::set<HostPort>> AddressesOf(const fakes::Objects& ready_pods,
                                       const RequestStep::SelectedPods& pods,
                                       const std::set<HostPort>& reached) {
  const auto is_v6 = [](const std::string& ip) { return ip.find(':') != std::string::npos; };
  std::set<bool> families;
  for (const HostPort& host : reached) families.insert(is_v6(host.host));
  std::set<HostPort> addresses;
  for (const auto& [key, object] : ready_pods) {
    const model::Pod& pod = DecodeOrDefault(object, model::ReadPod);
    for (const std::string& ip : pod.ips) {
      const bool wanted = families.empty() ? ip == pod.ips[0] : families.contains(is_v6(ip));
      if (wanted) addresses.insert({ip, pods.port});
    }
  }
  if (addresses.empty()) return Fail("no ready Pod in {} matches reachesPods", pods.ns);
  return addresses;
}

Result<void> CompareRouting(const fakes::Objects& ready_pods, const RequestStep& step,
                            const RoutingResult& outcome) {
  std::set<HostPort> reached;
  for (const auto& [host, locality] : outcome.hosts) reached.insert(host);
  const std::string actual_text =
      reached.empty()
          ? fmt::format("{}, as {}", FormatHttpStatus(outcome.status), outcome.failure_reason)
          : FormatHosts(reached);
  if (const int* status = std::get_if<int>(&step.expected)) {
    if (*status != outcome.status)
      return Fail("want {}, have {}", FormatHttpStatus(*status), actual_text);
  } else {
    const auto* pods = std::get_if<RequestStep::SelectedPods>(&step.expected);
    ASSIGN_OR_RETURN(const std::set<HostPort> wanted,
                     pods != nullptr ? AddressesOf(ready_pods, *pods, reached)
                                     : std::get<std::set<HostPort>>(step.expected));
    if (wanted != reached) return Fail("want {}, have {}", FormatHosts(wanted), actual_text);
  }
  if (step.upstream_version && step.upstream_version != outcome.version) {
    return Fail("want it forwarded in {}, have {}", FormatHttpVersion(*step.upstream_version),
                FormatHttpVersion(outcome.version));
  }
  for (const auto& [host, zone] : step.zones) {
    if (!reached.contains(host))
      return Fail("zones names {}, which it does not reach", host.ToString());
    const std::string& actual = outcome.hosts.at(host).zone;
    if (actual != zone)
      return Fail("zone of {}: want {}, have {}", host.ToString(), Quote(zone), Quote(actual));
  }
  return {};
}

Result<void> CheckEveryProxy(const World& world, const fakes::Objects& ready_pods,
                             const RequestStep& step) {
  Strings failing_proxies;
  std::string first_error;
  for (const auto& proxy : world.proxies()) {
    const Result<void> result =
        CompareRouting(ready_pods, step, fakes::Route(proxy->config(), step.request));
    if (result) continue;
    if (failing_proxies.empty()) first_error = result.error().message;
    failing_proxies.push_back(proxy->name());
  }
  if (failing_proxies.empty()) return {};
  const bool everywhere = failing_proxies.size() == world.proxies().size();
  return Fail("request to {}{}: {}", step.request.host,
              everywhere ? "" : " through " + Join(failing_proxies), first_error);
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

Result<void> EvaluateCheck(StepContext& context, const RequestStep& step) {
  CheckCache& cache = context.check_cache();
  World& world = context.world();
  bool pods_changed = false;
  if (const auto* pods = std::get_if<RequestStep::SelectedPods>(&step.expected)) {
    if (!cache.objects)
      cache.objects.emplace(world, kube::kPods, pods->ns, pods->selector, IsReadyPod);
    ASSIGN_OR_RETURN(pods_changed, cache.objects->Refresh());
  }
  std::uint64_t proxy_changes = 0;
  for (const auto& proxy : world.proxies()) proxy_changes += proxy->changes();
  if (pods_changed || cache.proxy_changes != proxy_changes) {
    const fakes::Objects no_pods;
    cache.proxy_changes = proxy_changes;
    cache.result = CheckEveryProxy(world, cache.objects ? cache.objects->passing() : no_pods, step);
  }
  if (!cache.result && cache.failure_is_final)
    cache.subjects = ServicesNamedBy(world, step.request.host);
  return cache.result;
}

}  // namespace scrim::scenarios
