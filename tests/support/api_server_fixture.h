#pragma once

#include "fakes/kube/aggregator.h"
#include "fakes/runtime/memory_files.h"
#include "model/game_server.h"
#include "scenarios/simulation/replica.h"
#include "tests/support/fake_api_fixture.h"

namespace scrim::tests {

/// Replicas of `apiserver` behind the fake aggregator, on an API server where nothing else runs.
class ApiServerFixture : public FakeApiFixture, public http::Handler {
 public:
  explicit ApiServerFixture(std::uint64_t seed = 1, int count = 1);

  /// Stores a Ready server, with `changes` merged into it.
  void AddServer(const std::string& name, const Json& changes = Json::object());
  Json Stored(const std::string& name);

  /// Sends through the aggregator, and waits for the reply.
  kube::Reply Call(kube::Request request);

  /// Bypasses the aggregator, and waits for the response.
  http::Response SendToReplica(const http::Request& request);

  /// Sends to a random replica, as a Service does.
  Future<http::Response> Serve(const http::Request& request) override;

  std::deque<scenarios::Replica> replicas;
  fakes::Aggregator aggregator{runtime, network, *this};

 private:
  fakes::MemoryFiles files_;
};

}  // namespace scrim::tests
