#pragma once

#include <string>

#include "base/task_group.h"
#include "fakes/kube/api_server.h"

namespace scrim::fakes {

/// One user's connection to an ApiServer. Requests, replies and events each take a seeded time, so
/// caches lag as they do in a cluster. A request that has left is served even if its Handle is
/// dropped, for as long as the FakeApi lives.
class FakeApi final : public kube::Api {
 public:
  FakeApi(Runtime& runtime, ApiServer& server, std::string user)
      : runtime_(runtime), server_(server), user_(std::move(user)), in_flight_(runtime) {}

  Handle Send(kube::Request request, ReplyCallback done) override;

  /// Sends a bookmark every minute, and ends after five to ten.
  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override;

 private:
  Runtime& runtime_;
  ApiServer& server_;
  std::string user_;
  TaskGroup in_flight_;
};

}  // namespace scrim::fakes
