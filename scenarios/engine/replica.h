#pragma once

#include <optional>
#include <string>

#include "app/controller/controller.h"
#include "fakes/fake_node_labels.h"
#include "fakes/kube/fake_api.h"
#include "fakes/kube/faulty_api.h"
#include "fakes/runtime/simulated_process.h"

namespace scrim::scenarios {

/// One Pod of the production controller in a simulation. Its process can be killed and started
/// again.
class Replica : Pinned {
 public:
  /// All of these outlive the Replica.
  struct Surroundings {
    Runtime& runtime;
    fakes::ApiServer& server;
    fakes::ApiFaults& faults;
    Files& files;
    const app::ControllerConfig& config;
  };

  Replica(const Surroundings& surroundings, std::string name, const app::Enabled& enabled,
          fakes::SimulatedProcess::Writer log);

  const std::string& name() const { return name_; }

  /// Calls nest: it runs again after as many Restarts as Kills.
  void Kill();
  void Restart();

  /// A request to its HTTPS port, which must be up. If it is killed first, the answer is 503.
  Handle Serve(const http::Request& request, http::Handler::Respond respond);

  /// Null while the process is down.
  app::Controller* controller() { return process_ != nullptr ? &process_->controller : nullptr; }

 private:
  struct Process {
    explicit Process(Replica& replica);

    fakes::SimulatedProcess process;
    std::unique_ptr<fakes::FakeNodeLabels> nodes;
    app::Controller controller;
  };

  Surroundings surroundings_;
  std::string name_;
  app::ControllerConfig config_;
  fakes::SimulatedProcess::Writer log_;
  fakes::FakeApi network_;  // Outlives the process, as a write that has left it does.
  fakes::FaultyApi api_;
  int kills_ = 0;
  Signal<> killed_;
  std::unique_ptr<Process> process_;
};

}  // namespace scrim::scenarios
