#pragma once

#include "base/env.h"
#include "sdk/game_server_watches.h"
#include "sdk/health_check.h"
#include "sdk/rpcs.h"

namespace scrim::sdk {

/// Runs SDK calls. The gRPC and REST handlers each decode a request and pass it here.
class SdkService : NonCopyable {
 public:
  /// Calls that change something are logged at `call_log_level`.
  SdkService(Env env, GameServerStore& store, const model::FeatureGates& gates,
             Severity call_log_level)
      : log_(env.log),
        store_(store),
        gates_(gates),
        call_log_level_(call_log_level),
        health_(env, store),
        watches_(store, gates) {}

  /// Allocate and Reserve are answered when they are stored, and every other call at once. Dropping
  /// the Future does not undo the call.
  Future<rpc::StatusOr<rpc::Reply>> Call(const Rpc& rpc, const Message& request, Encoding encoding);

  /// `observer` runs after each call whose feature gate is on, even if the call fails.
  Handle OnCall(std::function<void(const Rpc&, const Message&)> observer) {
    return called_.Subscribe(std::move(observer));
  }

  http::Handler& probe_handler() { return health_; }

 private:
  rpc::StatusOr<rpc::Reply> RunIfEnabled(const Rpc& rpc, const Message& request, Encoding encoding);
  rpc::StatusOr<rpc::Reply> Run(const Rpc& rpc, const Message& request, Encoding encoding);

  Log& log_;
  GameServerStore& store_;
  model::FeatureGates gates_;
  Severity call_log_level_;
  HealthCheck health_;
  GameServerWatches watches_;
  Signal<const Rpc&, const Message&> called_;
};

}  // namespace scrim::sdk
