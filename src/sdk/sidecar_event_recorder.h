#pragma once

#include "kube/event.h"
#include "sdk/game_server_edits.h"
#include "sdk/pending_state.h"

namespace scrim::sdk {

/// Posts Events about the sidecar's writes.
class SidecarEventRecorder : NonCopyable {
 public:
  /// Counters and lists can change twice a second for hours, so their Events are rate limited.
  static constexpr int kBurst = 25;
  static constexpr Duration kRefillInterval = 5min;

  SidecarEventRecorder(Env env, kube::Api& api)
      : runtime_(env.runtime), events_(env, api, "gameserver-sidecar") {}

  /// `server` is the object after the write.
  void PostStateEvent(const model::GameServer& server, const PendingState& pending_state);
  void PostEditEvents(const model::GameServer& server, const GameServerEdits& edits);

 private:
  void PostRateLimited(const model::GameServer& server, std::string reason, std::string message);

  Runtime& runtime_;
  kube::EventRecorder events_;
  Time bucket_full_at_;
};

}  // namespace scrim::sdk
