#include "scenarios/engine/replica.h"

#include "fakes/kube/aggregator.h"

namespace scrim::scenarios {

Replica::Process::Process(Replica& replica)
    : process(replica.surroundings_.runtime, replica.log_),
      nodes(!replica.config_.options.enabled.gateway
                ? nullptr
                : std::make_unique<fakes::FakeNodeLabels>(replica.surroundings_.runtime,
                                                          replica.surroundings_.server.store(),
                                                          replica.surroundings_.faults)),
      controller({process.env(), replica.api_, nodes.get(), replica.surroundings_.files,
                  fakes::Aggregator::Verify},
                 replica.config_, replica.name_) {}

Replica::Replica(const Surroundings& surroundings, std::string name, const app::Enabled& enabled,
                 fakes::SimulatedProcess::Writer log)
    : surroundings_(surroundings),
      name_(std::move(name)),
      config_(surroundings.config),
      log_(std::move(log)),
      network_(surroundings.runtime, surroundings.server, name_),
      api_(surroundings.runtime, network_, surroundings.faults, name_) {
  config_.options.enabled = enabled;
  process_ = std::make_unique<Process>(*this);
}

Handle Replica::Serve(const http::Request& request, http::Handler::Respond respond) {
  struct Call {
    Handle serving;
    Handle on_kill;
  };
  auto call = std::make_shared<Call>();
  const auto answer = [own = call.get(), respond = std::move(respond)](http::Response response) {
    own->on_kill = {};
    respond(std::move(response));
  };
  call->on_kill = killed_.Subscribe([own = call.get(), answer] {
    own->serving = {};
    answer(apiserver::Refusal({.message = "the connection to Scrim's API server was reset"}));
  });
  call->serving = controller()->Serve(request, answer);
  return Handle(std::move(call));
}

void Replica::Kill() {
  ++kills_;
  killed_.Emit();
  process_.reset();
}

void Replica::Restart() {
  if (--kills_ == 0) process_ = std::make_unique<Process>(*this);
}

}  // namespace scrim::scenarios
