#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "scenarios/simulation/replica.h"
#include "scenarios/simulation/trace.h"

namespace scrim::scenarios {

/// Scrim as the chart deploys it: replicas of `gateway`, `controller`, `apiserver` and `allocator`.
class ControlPlane final : public http::Handler {
 public:
  ControlPlane(Env env, const ReplicaContext& context, bool with_allocator, Trace& trace);

  /// The replicas that a fault's target includes.
  std::vector<Replica*> ReplicasOf(const std::string& target);

  /// Hands the stream to a random `gateway` replica. It is dropped if that replica is down.
  void ServeXds(std::unique_ptr<xds::Sink> sink);

  /// Forwards to a ready `apiserver` replica, as its Service would. Answers 503 if there is none.
  Future<http::Response> Serve(const http::Request& request) override;

  /// The `allocator` replica that its Service would choose; null if none is ready.
  Replica* ChooseAllocator() { return ChooseReady(allocators_); }

  /// Leaves out the replicas that do not track host ports.
  std::vector<gameserver::HostPortUsage> HostPortUsagePerReplica();

 private:
  /// A terminating one only if no other is ready.
  Replica* ChooseReady(const std::vector<Replica*>& replicas);

  Runtime& runtime_;
  std::deque<Replica> replicas_;
  std::vector<Replica*> gateways_;
  std::vector<Replica*> apiservers_;
  std::vector<Replica*> allocators_;
};

}  // namespace scrim::scenarios
