#pragma once

#include "allocator_service/messages.h"
#include "kube/api.h"
#include "scenarios/simulation/control_plane.h"

namespace scrim::scenarios {

/// Plays a client of the allocator service. It sends a GameServerAllocation's creation in the
/// service's own messages, and gives the answer as that API would, so that steps and invariants
/// treat both alike.
class AllocatorClient final : public kube::Api {
 public:
  /// The arguments outlive it. Protobuf goes over gRPC, and JSON over REST.
  AllocatorClient(Runtime& runtime, ControlPlane& control_plane,
                  allocator_service::Encoding encoding)
      : runtime_(runtime), control_plane_(control_plane), encoding_(encoding) {}

  Handle Send(kube::Request request, ReplyCallback done) override;
  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override;

 private:
  /// The reply's message is JSON over either protocol.
  Future<rpc::StatusOr<rpc::Reply>> Call(const kube::Request& request);

  Runtime& runtime_;
  ControlPlane& control_plane_;
  allocator_service::Encoding encoding_;
};

}  // namespace scrim::scenarios
