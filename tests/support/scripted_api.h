#pragma once

#include <memory>
#include <vector>

#include "kube/api.h"

namespace scrim::tests {

/// An Api whose replies the test supplies, to produce what a healthy server never does.
class ScriptedApi final : public kube::Api {
 public:
  Handle Send(kube::Request request, ReplyCallback done) override {
    requests.push_back(std::move(request));
    auto state = std::make_shared<ReplyCallback>(std::move(done));
    reply_ = state;
    return Handle(state);
  }

  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override {
    watches.push_back(std::move(request));
    auto state = std::make_shared<kube::WatchCallbacks>(std::move(callbacks));
    watch_ = state;
    return Handle(state);
  }

  // Each acts on the latest request or watch, and throws if that was dropped.
  void Reply(kube::Reply reply) { (*std::shared_ptr(reply_))(std::move(reply)); }
  void Emit(kube::EventType type, const Json& object) {
    std::shared_ptr(watch_)->on_event({type, object});
  }
  void EndWatch(const std::optional<kube::Status>& status) {
    std::shared_ptr(watch_)->on_end(status);
  }

  std::vector<kube::Request> requests;
  std::vector<kube::WatchRequest> watches;

 private:
  std::weak_ptr<ReplyCallback> reply_;
  std::weak_ptr<kube::WatchCallbacks> watch_;
};

}  // namespace scrim::tests
