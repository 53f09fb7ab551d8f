#pragma once

#include "kube/event.h"
#include "sdk/edits.h"
#include "sdk/wish.h"

namespace scrim::sdk {

/// Posts the Events that go with a sidecar's writes.
class Chronicle : Pinned {
 public:
  /// Counters and lists can change twice a second for hours, so their Events are rationed.
  static constexpr int kBurst = 25;
  static constexpr Duration kRefill = 5min;

  Chronicle(Env env, kube::Api& api)
      : runtime_(env.runtime), events_(env, api, "gameserver-sidecar") {}

  /// `server` is as the write left it.
  void NoteState(const model::GameServer& server, const Wish& wish);
  void NoteEdits(const model::GameServer& server, const Edits& edits);

 private:
  void Rationed(const model::GameServer& server, std::string reason, std::string message);

  Runtime& runtime_;
  kube::EventRecorder events_;
  Time spent_until_;
};

}  // namespace scrim::sdk
