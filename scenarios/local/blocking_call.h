#pragma once

#include <optional>

#include "base/runtime.h"
#include "kube/api.h"

namespace scrim::scenarios {

/// Sends a request, and runs the loop until the reply. Not for use from inside a task.
inline kube::Reply CallAndWait(EventLoop& loop, kube::Api& api, kube::Request request) {
  std::optional<kube::Reply> reply;
  const Handle call =
      api.Send(std::move(request), [&reply](kube::Reply answer) { reply = std::move(answer); });
  while (!reply) loop.RunOnce(Time::max());
  return std::move(*reply);
}

}  // namespace scrim::scenarios
