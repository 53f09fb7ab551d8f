#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/controller/controller.h"
#include "base/yaml/document.h"
#include "fakes/cluster/cluster.h"
#include "scenarios/local/local_api_handler.h"
#include "scenarios/local/process_container_runtime.h"
#include "scenarios/simulation/simulated_containers.h"

namespace scrim::scenarios {

/// What `scrim up` runs: the production controller on the fake cluster, in real time, with one node
/// at 127.0.0.1. It logs each GameServer's changes of state, and each warning Event.
class LocalCluster : NonCopyable {
 public:
  /// Runs the loop until the controller is ready. Without `processes`, games are simulated.
  LocalCluster(EventLoop& loop, Log& log, Files& files, const app::ControllerConfig& config,
               const std::optional<ProcessContainerRuntime::Options>& processes,
               const std::string& token);

  /// Creates the object, and its namespace if needed. An error starts with the file and line.
  Result<void> Create(const Document& document);

  http::Handler& api() { return *api_handler_; }

  /// Asks every process to end, and runs the loop until they have or the time is up. Destroying
  /// the cluster kills the rest.
  void Stop(Duration timeout);

 private:
  void LogChange(const fakes::StoreChange& change);

  EventLoop& loop_;
  Log& log_;
  FilteredLog warnings_;
  Metrics metrics_;
  Env env_;
  Trace trace_;
  fakes::ImageScripts scripts_;
  SimulatedContainers simulated_;
  std::unique_ptr<ProcessContainerRuntime> processes_;
  fakes::Cluster cluster_;
  fakes::FakeApi api_;
  app::Controller controller_;
  std::optional<LocalApiHandler> api_handler_;
  Handle changes_;
};

}  // namespace scrim::scenarios
