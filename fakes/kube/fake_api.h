#pragma once

#include <list>
#include <string>

#include "fakes/kube/api_server.h"

namespace scrim::fakes {

/// One user's connection to an ApiServer. Requests, replies and events each take a seeded time, so
/// caches lag as they do in a cluster. A request that has left is served even if its Handle is
/// dropped, for as long as the FakeApi lives.
class FakeApi final : public kube::Api {
 public:
  /// The order in which requests that are in flight together are served.
  enum class Order { kAny, kAsSent };

  FakeApi(Runtime& runtime, ApiServer& server, std::string user, Order order = Order::kAny)
      : runtime_(runtime), server_(server), user_(std::move(user)), order_(order) {}

  Handle Send(kube::Request request, ReplyCallback done) override;

  /// Sends a bookmark every minute, and ends after five to ten.
  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override;

 private:
  struct Call {
    kube::Request request;
    std::weak_ptr<ReplyCallback> done;
    kube::Reply reply;
    Timer timer;
  };

  void Serve(std::list<Call>::iterator call);

  Runtime& runtime_;
  ApiServer& server_;
  std::string user_;
  Order order_;
  Time last_arrival_;
  std::list<Call> in_flight_;
};

}  // namespace scrim::fakes
