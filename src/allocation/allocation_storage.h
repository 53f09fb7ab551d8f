#pragma once

#include "allocation/allocator.h"
#include "apiserver/served_resource.h"

namespace scrim::allocation {

/// Offers an Allocator in the aggregated API. It stores nothing: creating a GameServerAllocation
/// allocates a server, and the reply names that server.
class AllocationStorage final : public kube::Api {
 public:
  /// The arguments outlive it.
  AllocationStorage(Runtime& runtime, Allocator& allocator)
      : runtime_(runtime), allocator_(allocator) {}

  apiserver::ServedResource served_resource();

  Handle Send(kube::Request request, ReplyCallback done) override {
    return Create(std::move(request)).Await(runtime_, std::move(done));
  }
  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override;

 private:
  Future<kube::Reply> Create(kube::Request request);

  Runtime& runtime_;
  Allocator& allocator_;
};

}  // namespace scrim::allocation
