#pragma once

#include <string>

#include "base/runtime.h"
#include "sdk/record.h"

namespace scrim::sdk {

/// A GameServer in memory, for a developer's machine. A call takes effect before its reply, and
/// with no controller to ask, RequestReady is Ready.
class LocalRecord final : public Record {
 public:
  LocalRecord(Runtime& runtime, model::GameServer server)
      : runtime_(runtime), server_(std::move(server)) {}

  const model::GameServer& stored() const override { return server_; }
  const model::GameServer& expected() const override { return server_; }
  rpc::Outcome<void> Request(model::State state, Duration span) override;
  Handle AwaitState(std::function<void(const rpc::Outcome<void>&)> done) override;
  rpc::Outcome<void> Edit(const Edits& edits) override;

  /// Also forgets what the game has set.
  void Replace(model::GameServer server);

 private:
  Runtime& runtime_;
  model::GameServer server_;
  Timer reservation_;
};

/// What Agones's local mode starts with, which games' tests depend on.
model::GameServer DefaultLocalServer(Time now);

/// Reads the one GameServer, in v1 or v1alpha1, among the documents. Players, counters and lists
/// that its status lacks start as its spec says.
Result<model::GameServer> ReadLocalServer(const std::string& path, std::string text);

}  // namespace scrim::sdk
