#pragma once

#include "base/rpc.h"
#include "base/signal.h"
#include "sdk/edits.h"

namespace scrim::sdk {

/// Where the sidecar's GameServer is kept: in memory, or in a cluster.
class Record : Pinned {
 public:
  virtual ~Record() = default;

  /// As it was last known to be stored.
  virtual const model::GameServer& stored() const = 0;

  /// The same with the edits that are still to be written, but not the state.
  virtual const model::GameServer& expected() const = 0;

  /// Asks for RequestReady, Reserved, Allocated, Shutdown or Unhealthy. Reserved lasts for `span`,
  /// or with none until the next request.
  virtual rpc::Outcome<void> Request(model::State state, Duration span) = 0;

  /// Runs `done` once, at once or later: when the state of the last Request is stored, or with the
  /// reason why it will not be.
  virtual Handle AwaitState(std::function<void(const rpc::Outcome<void>&)> done) = 0;

  /// Edits that are accepted take effect exactly once.
  virtual rpc::Outcome<void> Edit(const Edits& edits) = 0;

  /// Runs after each change to stored().
  Handle OnChange(Task task) { return changed_.Subscribe(std::move(task)); }

 protected:
  void AnnounceChange() { changed_.Emit(); }

 private:
  Signal<> changed_;
};

}  // namespace scrim::sdk
