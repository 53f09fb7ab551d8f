#pragma once

#include "base/task_group.h"
#include "fakes/cluster/actor.h"

namespace scrim::fakes {

/// Removes each Event an hour after it was made, as an API server does.
class EventExpiry : Pinned {
 public:
  EventExpiry(Env env, ApiServer& server)
      : actor_(env, server, "event-expiry"), timers_(env.runtime) {
    changes_ = server.store().OnChange([this](const Change& change) {
      if (change.before == nullptr && change.Is(kube::kEvents))
        timers_.After(1h, [this, key = change.key] { actor_.Delete(kube::kEvents, key); });
    });
  }

 private:
  Actor actor_;
  TaskGroup timers_;
  Handle changes_;
};

}  // namespace scrim::fakes
