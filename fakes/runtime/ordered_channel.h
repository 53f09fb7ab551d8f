#pragma once

#include <deque>
#include <utility>

#include "base/future.h"

namespace scrim::fakes {

/// How long one message takes on a simulated network.
inline Duration NetworkDelay(Runtime& runtime) { return runtime.Between(200us, 15ms); }

/// Yields the message when it has arrived.
template <typename Message>
Future<Message> AfterNetworkDelay(Runtime& runtime, const Message& message) {
  return Future<Message>::From([&](auto done) {
    return runtime.After(NetworkDelay(runtime), [done, message] { done(message); });
  });
}

/// One direction of a connection: what is sent arrives later, and in order. Destroying it
/// loses what is under way, and a delivery may do so.
class OrderedChannel : NonCopyable {
 public:
  explicit OrderedChannel(Runtime& runtime) : runtime_(runtime) {}

  void Send(Task delivery) {
    queue_.emplace_back(runtime_.Now() + NetworkDelay(runtime_), std::move(delivery));
    if (queue_.size() == 1) Schedule();
  }

  /// While paused, nothing arrives and nothing is lost.
  void SetPaused(bool paused) {
    if (paused == paused_) return;
    paused_ = paused;
    Schedule();
  }

 private:
  void Schedule() {
    timer_ = {};
    if (paused_ || queue_.empty()) return;
    timer_ = runtime_.After(queue_.front().first - runtime_.Now(), [this] {
      const Task delivery = std::move(queue_.front().second);
      queue_.pop_front();
      Schedule();
      delivery();
    });
  }

  Runtime& runtime_;
  std::deque<std::pair<Time, Task>> queue_;
  bool paused_ = false;
  Timer timer_;
};

}  // namespace scrim::fakes
