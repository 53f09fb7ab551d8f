#pragma once

#include <memory>
#include <optional>

#include "app/sidecar/sidecar.h"
#include "fakes/runtime/fake_ports.h"
#include "fakes/runtime/memory_files.h"
#include "tests/support/simulation.h"

namespace scrim::tests {

/// A production sidecar in a simulation, and the GameServer `default/duel`, which is Scheduled and
/// has the counter `rooms` at 1 of 10 and the list `guests` with `ann` of 5. No controller runs.
class SidecarRig : public Simulation {
 public:
  struct Answer {
    int status = 0;
    Json body;
  };

  explicit SidecarRig(std::uint64_t seed = 1);

  /// Starts or restarts the sidecar, and lets 100 ms pass.
  void Start(const Strings& arguments = {}, StringMap variables = {});

  /// `line` is a method and a target: `PUT /metadata/label`. The status is 0 if the port is
  /// closed, or the answer does not come at once.
  Answer Call(const std::string& line, const std::string& body = "", int port = 9358);
  /// The same, but it waits for the answer for up to a minute.
  Answer CallAndWait(const std::string& line, const std::string& body = "");
  int Probe() { return Call("GET /gshealthz", "", 8080).status; }
  std::shared_ptr<Feed> Watch();

  /// The object in the API, and a merge patch on it in YAML.
  Json Stored();
  std::string StoredState() { return StringAt(Stored(), {"status", "state"}); }
  void Change(const std::string& patch);
  void AllocateElsewhere();

  /// `running`, `exited`, or why it failed.
  std::string Fate() const;

  int writes = 0;  // That the sidecar committed to the GameServer.
  kube::Api* sidecar_api = &api;
  fakes::MemoryFiles files;
  fakes::FakePorts ports;
  std::optional<fakes::SimulatedProcess> sidecar_process;
  std::optional<app::Sidecar> sidecar;

 private:
  int allocations_ = 0;
  Handle changes_;
};

/// The GameServer of each event that waits in a REST watch.
std::vector<Json> Drain(Feed& watch);

}  // namespace scrim::tests
