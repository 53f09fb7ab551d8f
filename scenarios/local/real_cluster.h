#pragma once

#include <memory>

#include "io/kube/http_api.h"
#include "scenarios/engine/run.h"

namespace scrim::scenarios {

/// A real, disposable API server that scenarios run on, one at a time.
class RealCluster : Pinned {
 public:
  /// Fails if it cannot be reached, or if a game-server controller runs in it.
  static Result<std::unique_ptr<RealCluster>> Connect(Files& files, const io::ClusterFlags& flags);

  /// Skips a scenario that needs the simulation. Removes what it made, after SIGINT or SIGTERM too;
  /// from then on it skips everything.
  RunResult Run(const Scenario& scenario, TraceOptions tracing);

 private:
  explicit RealCluster(Files& files) : files_(files) {}

  Result<void> Inspect();

  Files& files_;
  io::AsioLoop loop_;
  std::unique_ptr<io::HttpApi> api_;
  bool has_crds_ = false;
  bool has_controllers_ = false;
  bool interrupted_ = false;
};

}  // namespace scrim::scenarios
