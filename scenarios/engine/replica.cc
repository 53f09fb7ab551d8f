#include "scenarios/engine/replica.h"

namespace scrim::scenarios {

Replica::Process::Process(Replica& replica)
    : process(replica.surroundings_.runtime, replica.log_),
      nodes(!replica.config_.options.enabled.gateway
                ? nullptr
                : std::make_unique<fakes::FakeNodeLabels>(replica.surroundings_.runtime,
                                                          replica.surroundings_.server.store(),
                                                          replica.surroundings_.faults)),
      controller({process.env(), replica.api_, nodes.get(), replica.surroundings_.files},
                 replica.config_, replica.name_) {}

Replica::Replica(const Surroundings& surroundings, std::string name, const app::Enabled& enabled,
                 fakes::SimulatedProcess::Writer log)
    : surroundings_(surroundings),
      name_(std::move(name)),
      config_(surroundings.config),
      log_(std::move(log)),
      network_(surroundings.runtime, surroundings.server, name_),
      api_(surroundings.runtime, network_, surroundings.faults) {
  config_.options.enabled = enabled;
  process_ = std::make_unique<Process>(*this);
}

void Replica::Kill() {
  ++kills_;
  process_.reset();
}

void Replica::Restart() {
  if (--kills_ == 0) process_ = std::make_unique<Process>(*this);
}

}  // namespace scrim::scenarios
