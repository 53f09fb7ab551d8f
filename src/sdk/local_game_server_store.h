#pragma once

#include <string>

#include "base/runtime.h"
#include "sdk/game_server_store.h"

namespace scrim::sdk {

/// A GameServer in memory, for a developer's machine. A call takes effect before its reply, and
/// with no controller to ask, RequestReady is Ready.
class LocalGameServerStore final : public GameServerStore {
 public:
  LocalGameServerStore(Runtime& runtime, model::GameServer server)
      : runtime_(runtime), server_(std::move(server)) {}

  const model::GameServer& stored() const override { return server_; }
  const model::GameServer& with_pending_edits() const override { return server_; }
  rpc::StatusOr<void> RequestState(model::GameServerState state,
                                   Duration reserve_duration) override;
  Future<rpc::StatusOr<void>> AwaitState() override;
  rpc::StatusOr<void> AcceptEdits(const GameServerEdits& edits) override;

  /// Also discards what the game has set.
  void Replace(model::GameServer server);

 private:
  Runtime& runtime_;
  model::GameServer server_;
  Timer reservation_end_;
};

/// The GameServer that Agones's local mode starts with. Games' tests depend on its values.
model::GameServer DefaultLocalServer(Time now);

/// Reads the one GameServer, in v1 or v1alpha1, among the documents. Players, counters and lists
/// that its status lacks are initialized from its spec.
Result<model::GameServer> ReadLocalServer(const std::string& path, std::string text);

}  // namespace scrim::sdk
