#include "gateway/hosts.h"

#include <algorithm>
#include <map>

namespace scrim::gateway {
namespace {

struct TargetPort {
  std::size_t service_port_index = 0;
  int number = 0;

  auto operator<=>(const TargetPort&) const = default;
};

/// For each ready address, the ports that it serves and its locality.
using CandidateHosts = std::map<std::string, std::map<TargetPort, locality::Locality>>;

std::vector<TargetPort> TargetPortsIn(const model::EndpointSubset& subset,
                                      const std::vector<model::Port>& ports) {
  std::vector<TargetPort> targets;
  for (std::size_t i = 0; i < ports.size(); ++i) {
    for (const model::Port& port : subset.ports) {
      if (port.name == ports[i].name && port.transport == model::Transport::kTcp &&
          port.number != 0) {
        targets.push_back({i, port.number});
      }
    }
  }
  return targets;
}

locality::Locality LocalityOfEndpoint(const model::Endpoint& endpoint,
                                      const ServiceContext& context) {
  const StringMap* labels = context.node_labels(endpoint.node);
  return labels != nullptr ? locality::LocalityOf(*labels)
                           : locality::Locality{.zone = endpoint.zone};
}

void AddCandidates(const model::EndpointSubset& subset, const std::vector<TargetPort>& targets,
                   const ServiceContext& context, CandidateHosts& candidates,
                   std::set<std::string>& invalid) {
  for (const model::Endpoint& endpoint : subset.endpoints) {
    if (!endpoint.ready || targets.empty()) continue;
    const std::optional<IpAddress> ip = IpAddress::Parse(endpoint.address);
    if (!ip) {
      invalid.insert(Quote(endpoint.address));
      continue;
    }
    const locality::Locality locality = LocalityOfEndpoint(endpoint, context);
    auto& served = candidates[ip->ToString()];
    for (const TargetPort& target : targets) {
      // A reused address can be listed on two nodes. The maximum does not depend on their order.
      served[target] = std::max(served[target], locality);
    }
  }
}

/// Lists only a few, so that the message, and thus the Event, rarely changes as Pods come and go.
std::string JoinFirstFew(const std::set<std::string>& addresses) {
  constexpr std::size_t kLimit = 3;
  Strings shown(addresses.begin(), addresses.end());
  if (shown.size() > kLimit) {
    shown.resize(kLimit);
    shown.emplace_back("and more");
  }
  return Join(shown);
}

}  // namespace

std::vector<Hosts> SelectHosts(const std::vector<model::Port>& ports, const ServiceContext& context,
                               const std::optional<Whitelist>& whitelist,
                               std::vector<kube::Event>& warnings) {
  CandidateHosts candidates;
  std::set<std::string> invalid;
  for (const model::Endpoints* endpoints : context.endpoints) {
    for (const model::EndpointSubset& subset : endpoints->subsets)
      AddCandidates(subset, TargetPortsIn(subset, ports), context, candidates, invalid);
  }

  std::vector<Hosts> hosts(ports.size());
  std::set<std::string> refused;
  for (const auto& [address, served] : candidates) {
    std::set<int> numbers;
    for (const auto& [target, locality] : served) numbers.insert(target.number);
    if (whitelist && !whitelist->Allows(address, numbers)) {
      refused.insert(address);
      continue;
    }
    for (const auto& [target, locality] : served)
      hosts[target.service_port_index].push_back({locality, {address, target.number}});
  }
  for (Hosts& of_port : hosts) std::ranges::sort(of_port);

  if (!invalid.empty()) {
    warnings.push_back({"InvalidAddress",
                        "endpoints that are not IP addresses are left out (use an ExternalName "
                        "Service for a host name): " +
                            JoinFirstFew(invalid)});
  }
  if (!refused.empty()) {
    warnings.push_back(
        {"NotInWhitelist",
         "endpoints that are not in the whitelist with all of their ports are left out: " +
             JoinFirstFew(refused)});
  }
  return hosts;
}

}  // namespace scrim::gateway
