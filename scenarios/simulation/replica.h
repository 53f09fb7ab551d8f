#pragma once

#include <optional>
#include <string>

#include "app/controller/controller_process.h"
#include "fakes/fake_node_labels.h"
#include "fakes/kube/fake_api.h"
#include "fakes/kube/faulty_api.h"
#include "fakes/network/fake_network.h"
#include "fakes/runtime/simulated_process.h"
#include "scenarios/simulation/chart.h"
#include "scenarios/simulation/simulated_listeners.h"

namespace scrim::scenarios {

/// Everything here outlives the Replica.
struct ReplicaContext {
  Runtime& runtime;
  fakes::ApiServer& server;
  fakes::ApiFaults& faults;
  Files& files;
  const app::ControllerConfig& config;
  http::Client* network = nullptr;  // For autoscalers' webhooks.
};

/// One Pod of a ChartDeployment. It runs the production process, and starts it again
/// whenever it has ended.
class Replica : NonCopyable {
 public:
  Replica(const ReplicaContext& context, const ChartDeployment& deployment, int index,
          fakes::SimulatedProcess::Writer log);

  const std::string& name() const { return name_; }

  /// SIGKILL.
  void Kill();
  /// Ends the process as a kubelet does when the Pod is deleted: the preStop sleep, SIGTERM, and
  /// SIGKILL at the end of the grace period.
  void Terminate();
  /// Each Kill or Terminate keeps the process from starting again until one call of this.
  void Restart();

  bool terminating() const { return running_ != nullptr && running_->sigkill; }

  /// Whether its readiness probe passes.
  bool IsReady();

  /// Sends a request to the HTTPS port. The answer is 503 if the process ends before it answers.
  Future<http::Response> Serve(const http::Request& request);

  /// Drops the stream if the process is down.
  void ConnectXds(std::unique_ptr<xds::Sink> sink) { listeners_.ConnectXds(std::move(sink)); }

  fakes::FakePorts& ports() { return listeners_.ports(); }

  /// Null while the process is down, and for an allocator.
  app::Controller* controller() {
    return running_ != nullptr && running_->program ? &running_->program->controller() : nullptr;
  }

 private:
  struct RunningProcess {
    explicit RunningProcess(Replica& replica);

    fakes::SimulatedProcess process;
    std::optional<fakes::FakeNodeLabels> nodes;
    std::optional<app::ControllerProcess> program;  // The constructor sets this or the next.
    std::optional<app::AllocatorProcess> allocator;
    Timer sigterm;
    Timer sigkill;
  };

  void OnProcessEnded();
  void StartIfAllowed();

  ReplicaContext context_;
  ChartDeployment deployment_;
  int index_;
  std::string name_;
  app::ProcessConfig config_;
  app::AllocatorOptions allocator_options_;
  fakes::SimulatedProcess::Writer log_;
  fakes::FakeApi unfaulted_api_;  // Outlives the process, so that sent writes still arrive.
  fakes::FaultyApi api_;
  SimulatedListeners listeners_;
  int restart_holds_ = 0;
  std::unique_ptr<RunningProcess> running_;
};

}  // namespace scrim::scenarios
