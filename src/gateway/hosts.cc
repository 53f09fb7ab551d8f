#include "gateway/hosts.h"

#include <algorithm>
#include <map>

namespace scrim::gateway {
namespace {

struct Target {
  std::size_t service_port = 0;  // An index.
  int number = 0;

  auto operator<=>(const Target&) const = default;
};

/// For each ready address, the ports that it serves and where it is.
using Candidates = std::map<std::string, std::map<Target, locality::Locality>>;

std::vector<Target> TargetsIn(const model::Subset& subset, const std::vector<model::Port>& ports) {
  std::vector<Target> targets;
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

locality::Locality Locate(const model::Endpoint& endpoint, const Surroundings& surroundings) {
  const StringMap* labels = surroundings.node_labels(endpoint.node);
  return labels != nullptr ? locality::LocalityOf(*labels)
                           : locality::Locality{.zone = endpoint.zone};
}

void Gather(const model::Subset& subset, const std::vector<Target>& targets,
            const Surroundings& surroundings, Candidates& candidates,
            std::set<std::string>& invalid) {
  for (const model::Endpoint& endpoint : subset.endpoints) {
    if (!endpoint.ready || targets.empty()) continue;
    const std::optional<IpAddress> ip = IpAddress::Parse(endpoint.address);
    if (!ip) {
      invalid.insert(Quote(endpoint.address));
      continue;
    }
    const locality::Locality locality = Locate(endpoint, surroundings);
    auto& served = candidates[ip->ToString()];
    for (const Target& target : targets) {
      // A reused address can be listed on two nodes. Any choice will do that order cannot sway.
      served[target] = std::max(served[target], locality);
    }
  }
}

/// A few examples, so that the message and with it the Event rarely change as Pods come and go.
std::string Examples(const std::set<std::string>& addresses) {
  constexpr std::size_t kMost = 3;
  Strings shown(addresses.begin(), addresses.end());
  if (shown.size() > kMost) {
    shown.resize(kMost);
    shown.emplace_back("and more");
  }
  return Join(shown);
}

}  // namespace

std::vector<Hosts> SelectHosts(const std::vector<model::Port>& ports,
                               const Surroundings& surroundings,
                               const std::optional<Whitelist>& whitelist,
                               std::vector<kube::Notice>& warnings) {
  Candidates candidates;
  std::set<std::string> invalid;
  for (const model::Endpoints* endpoints : surroundings.endpoints) {
    for (const model::Subset& subset : endpoints->subsets)
      Gather(subset, TargetsIn(subset, ports), surroundings, candidates, invalid);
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
      hosts[target.service_port].push_back({locality, {address, target.number}});
  }
  for (Hosts& of_port : hosts) std::ranges::sort(of_port);

  if (!invalid.empty()) {
    warnings.push_back({"InvalidAddress",
                        "endpoints that are not IP addresses are left out (use an ExternalName "
                        "Service for a host name): " +
                            Examples(invalid)});
  }
  if (!refused.empty()) {
    warnings.push_back(
        {"NotInWhitelist",
         "endpoints that are not in the whitelist with all of their ports are left out: " +
             Examples(refused)});
  }
  return hosts;
}

}  // namespace scrim::gateway
