#pragma once

#include <memory>

#include "io/kube/http_api.h"
#include "scenarios/engine/run.h"

namespace scrim::scenarios {

/// A real, disposable API server that scenarios run on, one at a time.
class RealCluster : NonCopyable {
 public:
  /// Fails if the cluster cannot be reached, or if a game-server controller runs in it.
  static Result<std::unique_ptr<RealCluster>> Connect(Files& files, const io::ClusterFlags& flags);

  /// Skips a scenario that needs the simulation. Deletes the objects that the run created, even
  /// after SIGINT or SIGTERM. After such a signal it skips every scenario.
  RunResult Run(const Scenario& scenario, TraceOptions tracing);

 private:
  explicit RealCluster(Files& files) : files_(files) {}

  Result<void> InspectCluster();

  Files& files_;
  io::AsioLoop loop_;
  std::unique_ptr<io::HttpApi> api_;
  bool has_crds_ = false;
  bool has_controller_manager_ = false;
  bool interrupted_ = false;
};

}  // namespace scrim::scenarios
