#include "scenarios/engine/replica.h"

namespace scrim::scenarios {

Replica::Process::Process(Replica& replica)
    : process(replica.surroundings_.runtime, replica.log_),
      nodes(replica.surroundings_.runtime, replica.surroundings_.server.store(),
            replica.surroundings_.faults),
      controller({process.env(), replica.api_, nodes, replica.surroundings_.files},
                 replica.surroundings_.config, replica.name_) {}

Replica::Replica(const Surroundings& surroundings, std::string name,
                 fakes::SimulatedProcess::Writer log)
    : surroundings_(surroundings),
      name_(std::move(name)),
      log_(std::move(log)),
      network_(surroundings.runtime, surroundings.server, name_),
      api_(surroundings.runtime, network_, surroundings.faults),
      process_(std::make_unique<Process>(*this)) {}

void Replica::Kill() {
  ++kills_;
  process_.reset();
}

void Replica::Restart() {
  if (--kills_ == 0) process_ = std::make_unique<Process>(*this);
}

void Replica::ServeXds(std::unique_ptr<xds::Sink> sink) {
  if (process_ != nullptr) process_->controller.ServeXds(std::move(sink));
}

}  // namespace scrim::scenarios
