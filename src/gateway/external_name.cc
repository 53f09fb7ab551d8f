#include "gateway/external_name.h"

#include <arpa/inet.h>

#include <algorithm>

#include "kube/names.h"

namespace scrim::gateway {
namespace {

bool IsLocal(std::string host) {
  if (host.ends_with('.')) host.pop_back();
  // Resolvers also accept `127.1`, `0x7f000001` and `0177.0.0.1`.
  if (in_addr loose{}; inet_aton(host.c_str(), &loose) == 1) {
    const std::uint32_t bits = ntohl(loose.s_addr);
    host = fmt::format("{}.{}.{}.{}", bits >> 24, bits >> 16 & 255, bits >> 8 & 255, bits & 255);
  }
  if (const auto ip = IpAddress::Parse(host)) return ip->IsLocal();
  static const Strings kWellKnown{"localhost",
                                  "localhost4",
                                  "localhost6",
                                  "localhost.localdomain",
                                  "localhost4.localdomain4",
                                  "localhost6.localdomain6",
                                  "ip6-localhost",
                                  "ip6-loopback",
                                  "metadata.google.internal"};
  return host.ends_with(".localhost") || std::ranges::count(kWellKnown, host) > 0;
}

}  // namespace

Result<void> CheckExternalName(const std::string& host, const std::vector<model::Port>& ports,
                               const GatewaySettings& settings) {
  if (!kube::IsHostName(host) && !IpAddress::Parse(host)) {
    return Fail("externalName {} is not a lower-case host name or an IP address", Quote(host));
  }
  if (!settings.allow_local_external_names && IsLocal(host)) {
    return Fail(
        "externalName {} is a loopback or link-local address, which needs "
        "--allow-local-external-names",
        Quote(host));
  }
  std::set<int> numbers;
  for (const model::Port& port : ports) numbers.insert(port.number);
  if (settings.whitelist && !settings.whitelist->Allows(host, numbers)) {
    return Fail("externalName {} is not in the whitelist with all of its ports", Quote(host));
  }
  return {};
}

}  // namespace scrim::gateway
