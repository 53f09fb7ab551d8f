// Scrim on a simulated cluster, driven step by step. Link Scrim::testing.

#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "scrim/xds.h"

namespace scrim::harness {

/// Each call that acts is a step of a scenario, and simulated time passes only in those. A step
/// that fails or breaks an invariant throws, with the scenario so far, and ends the simulation. The
/// same calls give the same results. Simulations share no state.
class Simulation {
 public:
  /// Gets the simulation after each change of an object or a proxy, and throws to fail.
  using Check = std::function<void(const Simulation&)>;

  /// Runs the scenario's steps. What `check` throws comes out of the call that was running.
  explicit Simulation(const Scenario& scenario = {}, Check check = nullptr);
  ~Simulation();
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  /// Any step, such as `Yaml("delete: {ref: service/lobby}")`.
  void Step(const nlohmann::json& step);

  void Apply(const Objects& objects);
  void Advance(std::chrono::milliseconds span);

  /// The body of a `fault` step, such as `Yaml("{crash: gateway, for: 30s}")`.
  void Inject(const nlohmann::json& fault);

  /// Takes the spec of a GameServerAllocation. Returns the GameServer, or nothing if none was free.
  std::optional<nlohmann::json> Allocate(const nlohmann::json& spec = nlohmann::json::object(),
                                         const std::string& ns = "default");

  /// Ends as `scrim run` does: it ends the faults, waits until nothing changes, and checks the
  /// invariants of that state. No step may follow.
  void Settle();

  /// `ref` is as in a scenario: `fleet/duel`. Null if there is no such object.
  nlohmann::json Get(const std::string& ref, const std::string& ns = "default") const;
  Objects List(const std::string& kind, const std::string& ns = "default") const;

  /// There is a proxy for each variant of xDS. They differ only while a change is on its way.
  std::vector<Xds> Proxies() const;
  Xds Proxy() const;  // The first.
  Routing Route(const Request& request) const { return Proxy().Route(request); }

  /// The steps so far.
  const Scenario& scenario() const;

 private:
  class Run;
  std::unique_ptr<Run> run_;
};

}  // namespace scrim::harness
