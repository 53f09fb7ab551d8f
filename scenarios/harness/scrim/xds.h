// What the gateway makes of Services, EndpointSlices and Nodes. Link Scrim::testing.

#pragma once

#include <map>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "scrim/scenario.h"

namespace scrim::harness {

enum class XdsType { kCluster, kEndpoints, kListener, kRoute };

struct Endpoint {
  std::string address;  // An IP address, or the name of an ExternalName Service.
  int port = 0;
  std::string zone;  // Empty if it has none.

  /// `10.0.0.1:80` or `[fd00::1]:80`.
  std::string ToString() const;

  /// Whether the address is in a range such as `10.0.0.0/16`. A name is in none.
  bool IsIn(const std::string& range) const;
};

struct Request {
  std::string host;  // With an optional `:port`.
  std::string path = "/";
  std::map<std::string, std::string> headers = {};
  bool external = false;  // Whether it goes to the external listener.
};

/// What Envoy would do with a request, if every endpoint is healthy.
struct Routing {
  int status = 0;  // 200 if it is forwarded, else 404, 503, or 0 for no connection.
  std::vector<Endpoint> endpoints;  // Each that may receive it.
  std::string reason;               // Why it is not forwarded.
};

std::ostream& operator<<(std::ostream& out, const Endpoint& endpoint);
std::ostream& operator<<(std::ostream& out, const Routing& routing);

/// The configuration of a proxy at one moment. Copies share it, and belong to one thread.
class Xds {
 public:
  struct State;
  explicit Xds(std::shared_ptr<State> state) : state_(std::move(state)) {}

  /// By name, in proto JSON as `scrim render -o json` prints it.
  std::map<std::string, nlohmann::json> Resources(XdsType type) const;

  /// Those of every cluster.
  std::vector<Endpoint> Endpoints() const;

  Routing Route(const Request& request) const;

 private:
  std::shared_ptr<State> state_;
};

/// The gateway's translation as a pure function, with no cluster and no time.
class Gateway {
 public:
  /// The gateway's flags of `scrim-controller`, with the same defaults. Their files are read here.
  explicit Gateway(const std::vector<std::string>& flags = {});

  /// Takes Services, EndpointSlices, Endpoints, Nodes and GameServers. It runs no Deployment; a
  /// Simulation does. Of two objects with one name, the later counts. It throws if it would skip
  /// every Service for its namespace, since any property would then hold.
  Xds Translate(const Objects& objects) const;

 private:
  struct Settings;
  std::shared_ptr<const Settings> settings_;
};

}  // namespace scrim::harness
