#pragma once

#include "base/rpc.h"
#include "base/signal.h"
#include "sdk/game_server_edits.h"

namespace scrim::sdk {

/// Where the sidecar's GameServer is kept: in memory, or in a cluster.
class GameServerStore : NonCopyable {
 public:
  /// For labels, annotations, list values and player ids together. etcd allows 1.5 MiB an object.
  static constexpr std::size_t kMaxServerBytes = 1 << 20;

  virtual ~GameServerStore() = default;

  /// The GameServer as it was last known to be stored.
  virtual const model::GameServer& stored() const = 0;

  /// stored() with the edits that are not yet written, but without the pending state.
  virtual const model::GameServer& with_pending_edits() const = 0;

  /// Asks for RequestReady, Reserved, Allocated, Shutdown or Unhealthy. Reserved lasts for
  /// `reserve_duration`, or, if that is 0, until the next request.
  virtual rpc::StatusOr<void> RequestState(model::GameServerState state,
                                           Duration reserve_duration) = 0;

  /// Succeeds when the state of the last RequestState is stored, or says why it will not be.
  virtual Future<rpc::StatusOr<void>> AwaitState() = 0;

  /// Fails if the edits would make the object too large. Those that are accepted take effect
  /// exactly once.
  rpc::StatusOr<void> Edit(const GameServerEdits& edits);

  /// Runs after each change to stored().
  Handle OnChange(Task task) { return changed_.Subscribe(std::move(task)); }

 protected:
  virtual rpc::StatusOr<void> AcceptEdits(const GameServerEdits& edits) = 0;

  void NotifyChanged() {
    ForgetSize();
    changed_.Emit();
  }
  /// Call it when with_pending_edits() has changed.
  void ForgetSize() { size_.reset(); }

 private:
  struct Size {
    std::size_t annotation_bytes = 0;
    std::size_t total_bytes = 0;
  };

  std::optional<Size> size_;  // Of with_pending_edits().
  Signal<> changed_;
};

}  // namespace scrim::sdk
