#pragma once

#include <functional>

#include "base/http.h"
#include "base/json.h"
#include "kube/resource.h"

namespace scrim::scenarios {

/// A call of the SDK, as its game saw it.
struct SdkCall {
  const kube::Key& server;
  const std::string& pod_uid;
  const http::Request& request;  // In its REST form.
  bool acknowledged = false;     // False while it waits for its answer.
  /// Returns what GetGameServer would give the game now.
  std::function<Json()> get_server;
};

}  // namespace scrim::scenarios
