#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "scenarios/simulation/replica.h"
#include "scenarios/simulation/trace.h"

namespace scrim::scenarios {

/// `scrim-controller` as the chart deploys it: replicas of `gateway`, `controller` and `apiserver`.
class ControlPlane final : public http::Handler {
 public:
  ControlPlane(Env env, const ReplicaContext& context, Trace& trace);

  /// The replicas that a fault's target includes.
  std::vector<Replica*> ReplicasOf(const std::string& target);

  /// Hands the stream to a random `gateway` replica. It is dropped if that replica is down.
  void ServeXds(std::unique_ptr<xds::Sink> sink);

  /// Forwards to a ready `apiserver` replica, as its Service would: to a terminating one only if no
  /// other is ready. Answers 503 if none is ready.
  Future<http::Response> Serve(const http::Request& request) override;

  /// Leaves out the replicas that do not track host ports.
  std::vector<gameserver::HostPortUsage> HostPortUsagePerReplica();

 private:
  Runtime& runtime_;
  std::deque<Replica> replicas_;
  std::vector<Replica*> gateways_;
  std::vector<Replica*> apiservers_;
};

}  // namespace scrim::scenarios
