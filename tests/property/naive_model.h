#pragma once

#include <nlohmann/json.hpp>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

// A cluster in the plainest terms, and what the gateway should do in it. This shares no code with
// src/: it is written from docs/gateway.md, and is slow and obvious on purpose.
namespace scrim::tests::naive {

struct Port {
  std::string name;
  int number = 0;
  bool udp = false;
};

struct Pod {
  std::string address;
  std::string node;
  bool ready = true;
  std::vector<Port> ports;
};

struct Service {
  std::string ns;
  std::string name;
  std::vector<Port> ports;
  std::string protocol;
  std::vector<std::string> callers;
  bool domain_scope = false;
  std::string external_name;
  std::vector<Pod> pods;
};

struct WhitelistRule {
  std::string address;
  std::vector<int> ports;
};

struct GatewayFlags {
  std::vector<std::string> namespaces;
  bool master = false;
  std::optional<std::vector<WhitelistRule>> whitelist;
  bool trusts_caller_header = false;  // Whether the external listener trusts it.
};

struct ClusterSpec {
  GatewayFlags flags;
  std::vector<Service> services;
  std::map<std::string, std::string> zones;  // By node.
};

struct RoutingAnswer {
  int status = 200;
  std::set<std::string> hosts;  // Each is `address port zone`.

  bool operator==(const RoutingAnswer&) const = default;
};

/// `objects` are Services, EndpointSlices and Nodes, as the generators make them.
ClusterSpec ReadCluster(const GatewayFlags& flags, const std::vector<nlohmann::json>& objects);

bool IsWhitelisted(const GatewayFlags& flags, const std::string& address,
                   const std::set<int>& ports);

/// `port` is 0 for none.
RoutingAnswer ExpectedAnswer(const ClusterSpec& cluster, bool external, const std::string& host,
                             int port, const std::string& caller);

}  // namespace scrim::tests::naive
