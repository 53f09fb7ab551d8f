#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/controller/controller.h"
#include "base/yaml/document.h"
#include "fakes/cluster/cluster.h"
#include "fakes/kube/admission.h"
#include "scenarios/engine/simulated_containers.h"
#include "scenarios/local/front_door.h"
#include "scenarios/local/process_containers.h"

namespace scrim::scenarios {

/// What `scrim up` runs: the production controller on the fake cluster, in real time, with one node
/// at 127.0.0.1. It logs each GameServer's changes of state, and each warning Event.
class LocalCluster : Pinned {
 public:
  /// Turns the loop until the controller is ready. Without `processes`, games are simulated.
  LocalCluster(EventLoop& loop, Log& log, Files& files, const app::ControllerConfig& config,
               const std::optional<ProcessContainers::Options>& processes,
               const std::string& token);

  /// Creates the object, and its namespace if need be. The error starts with its place.
  Result<void> Create(const Document& document);

  http::Handler& api() { return *door_; }

  /// Asks every process to end, and turns the loop until they have or the time is up. Destroying
  /// the cluster kills the rest.
  void Stop(Duration patience);

 private:
  void Narrate(const fakes::Change& change);

  EventLoop& loop_;
  Log& log_;
  FilteredLog warnings_;
  Metrics metrics_;
  Env env_;
  Trace trace_;
  GameScripts scripts_;
  SimulatedContainers simulated_;
  std::unique_ptr<ProcessContainers> processes_;
  fakes::Cluster cluster_;
  fakes::FakeApi api_;
  app::Controller controller_;
  fakes::Webhooks webhooks_;
  std::optional<FrontDoor> door_;
  Handle changes_;
};

}  // namespace scrim::scenarios
