#include "model/pod.h"
#include "scenarios/engine/steps/proxy_check.h"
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

/// A Pod that is being deleted may go on serving.
bool IsServingPod(const Json& object) { return DecodeOrDefault(object, model::ReadPod).ready; }

std::set<std::string> IpsOf(const fakes::Objects& pods) {
  std::set<std::string> ips;
  for (const auto& [key, object] : pods) {
    const model::Pod& pod = DecodeOrDefault(object, model::ReadPod);
    ips.insert(pod.ips.begin(), pod.ips.end());
  }
  return ips;
}

/// Each host must be one of the Pods, as they are or were, and one must serve now.
Result<void> CompareAllowingLag(const CheckCache& cache, const RequestStep::SelectedPods& pods,
                                const std::set<HostPort>& reached, const std::string& actual_text) {
  const std::set<std::string> serving = IpsOf(cache.objects->passing());
  if (serving.empty()) return Fail("no ready Pod in {} matches reachesPods", pods.ns);
  for (const HostPort& host : reached) {
    if (host.port != pods.port || !cache.once_ready_ips.contains(host.host))
      return Fail("it reaches {}, which is not among reachesPods", host.ToString());
  }
  const auto serves = [&serving](const HostPort& host) { return serving.contains(host.host); };
  if (std::ranges::any_of(reached, serves)) return {};
  return Fail("want one of [{}], have {}", Join({serving.begin(), serving.end()}), actual_text);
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

Result<void> CompareRouting(const CheckCache& cache, const RequestStep& step,
                            const RoutingResult& outcome) {
  std::set<HostPort> reached;
  for (const auto& [host, locality] : outcome.hosts) reached.insert(host);
  const std::string actual_text =
      reached.empty()
          ? fmt::format("{}, as {}", FormatHttpStatus(outcome.status), outcome.failure_reason)
          : FormatHosts(reached);
  const auto* pods = std::get_if<RequestStep::SelectedPods>(&step.expected);
  if (const int* status = std::get_if<int>(&step.expected)) {
    if (*status != outcome.status)
      return Fail("want {}, have {}", FormatHttpStatus(*status), actual_text);
  } else if (pods != nullptr && step.allows_lag) {
    RETURN_IF_ERROR(CompareAllowingLag(cache, *pods, reached, actual_text));
  } else {
    ASSIGN_OR_RETURN(const std::set<HostPort> wanted,
                     pods != nullptr ? AddressesOf(cache.objects->passing(), *pods, reached)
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

}  // namespace

Result<void> EvaluateCheck(StepContext& context, const RequestStep& step) {
  CheckCache& cache = context.check_cache();
  bool pods_changed = false;
  if (const auto* pods = std::get_if<RequestStep::SelectedPods>(&step.expected)) {
    if (!cache.objects) {
      cache.objects.emplace(context.world(), kube::kPods, pods->ns, pods->selector,
                            step.allows_lag ? IsServingPod : IsReadyPod);
    }
    ASSIGN_OR_RETURN(pods_changed, cache.objects->Refresh());
  }
  if (pods_changed && step.allows_lag) cache.once_ready_ips.merge(IpsOf(cache.objects->passing()));
  const auto check = [&](const fakes::FakeProxy& proxy) {
    return CompareRouting(cache, step, fakes::Route(proxy.config(), step.request));
  };
  return CheckEveryProxy(
      context, {"request to " + step.request.host, step.request.host, pods_changed, check});
}

}  // namespace scrim::scenarios
