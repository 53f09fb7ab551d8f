#pragma once

#include <deque>
#include <memory>
#include <set>

#include "sdk/encoded_game_server.h"
#include "sdk/game_server_store.h"

namespace scrim::sdk {

/// Serves GetGameServer and WatchGameServer. All watches share one history. A watch that falls
/// behind it skips versions but stays open and gets the newest, since few games reopen a watch.
class GameServerWatches : NonCopyable {
 public:
  static constexpr std::size_t kMaxWatches = 512;
  static constexpr std::size_t kMaxHistoryBytes = 1 << 20;

  GameServerWatches(GameServerStore& store, const model::FeatureGates& gates);

  const EncodedGameServer& Current();

  /// Streams the current version and each later one. The Feed must not outlive this object.
  rpc::StatusOr<std::shared_ptr<MessageStream>> Open(Encoding encoding);

 private:
  class WatchStream;

  void OnChange();
  void TrimHistory();

  GameServerStore& store_;
  model::FeatureGates gates_;
  std::deque<EncodedGameServer> history_;  // Empty, or ends with the current version.
  std::uint64_t first_sequence_ = 0;       // The sequence number of history_.front().
  std::size_t history_bytes_ = 0;
  std::multiset<std::uint64_t> cursors_;  // Each watch's next sequence number.
  Signal<> version_added_;
  Handle changes_;
};

}  // namespace scrim::sdk
