// What the generators of scrim/generators.h draw from, and the functions behind them, which need
// no rapidcheck. Link Scrim::testing.

#pragma once

#include <cstdint>

#include "scrim/scenario.h"

namespace scrim::harness {

/// The values that generated objects have. The lists are short, so that names and addresses often
/// collide. With an empty list, the thing is left out.
struct Choices {
  std::vector<std::string> namespaces{"default"};
  std::vector<std::string> service_names{"a", "a-b", "b-c", "c"};
  std::vector<std::string> addresses{"10.0.0.1",   "10.0.0.2",  "10.0.1.1", "10.0.1.3",
                                     "10.200.0.1", "192.0.2.2", "fd00::1",  "fd01::3"};
  std::vector<int> target_ports{8080, 8081, 65535};
  std::vector<std::string> nodes{"host-1", "host-2", "host-3"};  // An address keeps to one.
  std::vector<std::string> zones{"zone-a", "zone-b"};

  /// Some Services have one of each of these.
  std::vector<std::string> protocols{"HTTP", "HTTPS", "GRPC", "GRPCS"};
  std::vector<std::string> callers{"alice", "bob"};
  std::vector<std::string> external_names{"api.example", "192.0.2.9"};

  /// The bodies of `fault` steps, in YAML.
  std::vector<std::string> faults{"{crash: gateway, for: 3s}",
                                  "{crash: gateway/0}",
                                  "{api-down: true, for: 3s}",
                                  "{lose-replies: true, for: 3s}",
                                  "{drop-watches: true}",
                                  "{compact: true}",
                                  "{xds-disconnect: true}",
                                  "{stall-watches: services, for: 3s}",
                                  "{stall-watches: endpointslices, for: 3s}",
                                  "{stall-watches: nodes, for: 3s}"};
};

struct Draw {
  std::uint64_t seed = 1;
  int size = 100;  // From 0 to 100, as in rapidcheck.
};

Objects RandomServices(const Choices& choices, Draw draw);
Objects RandomSlices(const Objects& objects, const Choices& choices, Draw draw);
Objects RandomNodes(const Choices& choices, Draw draw);
Objects RandomCluster(const Choices& choices, Draw draw);
Scenario RandomHistory(const Scenario& setup, const Choices& given, Draw draw);

/// Each has one part less. Those that lose the most come first.
std::vector<Objects> SimplerObjects(const Objects& objects);
std::vector<Scenario> SimplerHistories(const Scenario& history, std::size_t kept_steps);

}  // namespace scrim::harness
