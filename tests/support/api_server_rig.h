#pragma once

#include "fakes/kube/aggregator.h"
#include "fakes/runtime/memory_files.h"
#include "model/game_server.h"
#include "scenarios/engine/replica.h"
#include "tests/support/simulation.h"

namespace scrim::tests {

/// Replicas of `apiserver` behind the fake aggregator, on an API server where nothing else runs.
class ApiServerRig : public Simulation, public http::Handler {
 public:
  explicit ApiServerRig(std::uint64_t seed = 1, int count = 1);

  /// Stores a Ready server, with `changes` merged into it.
  void AddServer(const std::string& name, const Json& changes = Json::object());
  Json Stored(const std::string& name);

  /// Through the aggregator, and waits for the reply.
  kube::Reply Call(kube::Request request);

  /// Straight to a replica, and waits for the answer.
  http::Response Ask(const http::Request& request);

  /// To any replica, as a Service sends it.
  Handle Serve(const http::Request& request, Respond respond) override;

  std::deque<scenarios::Replica> replicas;
  fakes::Aggregator aggregator{runtime, network, *this};

 private:
  fakes::MemoryFiles files_;
};

}  // namespace scrim::tests
