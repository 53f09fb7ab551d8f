#pragma once

#include <string>

#include "fakes/kube/fake_api.h"
#include "fakes/kube/faulty_api.h"
#include "fakes/runtime/simulated_process.h"
#include "fakes/runtime/simulated_runtime.h"

namespace scrim::tests {

/// A simulated process, connected to a fake API server where no controller runs.
struct FakeApiFixture : NonCopyable {
  explicit FakeApiFixture(std::uint64_t seed = 1) : runtime(seed) {}

  Env env() { return process.env(); }

  /// Creates or replaces an object at once.
  void Put(const Json& object);
  void Remove(const kube::Resource& resource, const kube::Key& key);

  /// Changes one of the counts in `faults`.
  void SetFault(int& count, int value) {
    count = value;
    faults.changed.Emit();
  }

  fakes::SimulatedRuntime runtime;
  std::string log;
  fakes::SimulatedProcess process{
      runtime, [this](Severity, std::string_view message) { log += std::string(message) + "\n"; }};
  fakes::ApiServer server{runtime};
  fakes::FakeApi network{runtime, server, "controller/test"};
  fakes::ApiFaults faults;
  fakes::FaultyApi api{runtime, network, faults};
};

}  // namespace scrim::tests
