#pragma once

#include <memory>
#include <optional>

#include "app/sidecar/sidecar.h"
#include "fakes/runtime/fake_ports.h"
#include "fakes/runtime/memory_files.h"
#include "tests/support/fake_api_fixture.h"

namespace scrim::tests {

/// A production sidecar in a simulation, and the GameServer `default/duel`, which is Scheduled and
/// has the counter `rooms` at 1 of 10 and the list `guests` with `ann` of 5. No controller runs.
class SidecarFixture : public FakeApiFixture {
 public:
  struct RestResponse {
    int status = 0;
    Json body;
  };

  explicit SidecarFixture(std::uint64_t seed = 1);

  /// Starts or restarts the sidecar, and lets 100 ms pass.
  void Start(const Strings& arguments = {}, StringMap variables = {});

  /// `line` is a method and a target: `PUT /metadata/label`. The status is 0 if the port is
  /// closed, or the answer does not come at once.
  RestResponse Call(const std::string& line, const std::string& body = "", int port = 9358);
  /// Like Call, but waits up to a minute for the response.
  RestResponse CallAndWait(const std::string& line, const std::string& body = "");
  int Probe() { return Call("GET /gshealthz", "", 8080).status; }
  std::shared_ptr<MessageStream> Watch();

  /// The GameServer in the API. PatchStored takes a merge patch in YAML.
  Json Stored();
  std::string StoredState() { return StringAt(Stored(), {"status", "state"}); }
  void PatchStored(const std::string& patch);
  void AllocateElsewhere();

  /// `running`, `exited`, or why it failed.
  std::string ExitStatus() const;

  int writes = 0;  // How many the sidecar has committed to the GameServer.
  kube::Api* sidecar_api = &api;
  /// Nothing if the port is closed, or its handler does not answer at once.
  std::optional<http::Response> SendAtOnce(int port, const http::Request& request) {
    return ports.Send(port, request).TakeIfReady().value_or(std::nullopt);
  }

  fakes::MemoryFiles files;
  fakes::FakePorts ports;
  std::optional<fakes::SimulatedProcess> sidecar_process;
  std::optional<app::Sidecar> sidecar;

 private:
  int allocations_ = 0;
  Handle changes_;
};

/// The GameServer of each event that is queued in a REST watch.
std::vector<Json> ReadQueuedServers(MessageStream& watch);

}  // namespace scrim::tests
