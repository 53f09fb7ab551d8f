#pragma once

#include <deque>

#include "base/env.h"
#include "fakes/kube/api_server.h"

namespace scrim::fakes {

/// Removes each Event an hour after it was made, as etcd does for an API server.
class EventExpiry : NonCopyable {
 public:
  EventExpiry(Env env, ApiServer& server) : runtime_(env.runtime), store_(server.store()) {
    changes_ = store_.OnChangeOf(kube::kEvents, "", [this](const StoreChange& change) {
      if (change.before != nullptr) return;
      events_.push_back({change.at + 1h, change.kind, change.key});
      if (events_.size() == 1) RemoveOldestLater();
    });
  }

 private:
  struct ExpiringEvent {
    Time expiry;
    const Kind* kind = nullptr;
    kube::Key key;
  };

  void RemoveOldestLater() {
    timer_ = runtime_.After(events_.front().expiry - runtime_.Now(), [this] {
      const ExpiringEvent& event = events_.front();
      if (store_.Find(kube::kEvents, event.key) != nullptr)
        store_.Remove(*event.kind, event.key, "event-expiry");
      events_.pop_front();
      if (!events_.empty()) RemoveOldestLater();
    });
  }

  Runtime& runtime_;
  ObjectStore& store_;
  std::deque<ExpiringEvent> events_;
  Timer timer_;
  Handle changes_;
};

}  // namespace scrim::fakes
