#pragma once

#include "base/env.h"
#include "sdk/health_check.h"
#include "sdk/rpcs.h"
#include "sdk/watches.h"

namespace scrim::sdk {

/// The SDK. gRPC and REST each decode a request and call this.
class Service : Pinned {
 public:
  /// `call_level` is how loudly a call that changes something is logged.
  Service(Env env, Record& record, const model::FeatureGates& gates, Severity call_level)
      : log_(env.log),
        record_(record),
        gates_(gates),
        call_level_(call_level),
        health_(env, record),
        watches_(record, gates) {}

  /// Allocate and Reserve are answered when they are stored, and every other call at once. Dropping
  /// the Handle does not take the call back.
  Handle Call(const Rpc& rpc, const Message& request, Encoding encoding, rpc::Respond respond);

  /// Runs after each call that its feature gate lets through, refused or not.
  Handle OnCall(std::function<void(const Rpc&, const Message&)> observer) {
    return called_.Subscribe(std::move(observer));
  }

  http::Handler& probes() { return health_; }

 private:
  rpc::Outcome<rpc::Reply> Take(const Rpc& rpc, const Message& request, Encoding encoding);
  rpc::Outcome<rpc::Reply> Run(const Rpc& rpc, const Message& request, Encoding encoding);

  Log& log_;
  Record& record_;
  model::FeatureGates gates_;
  Severity call_level_;
  HealthCheck health_;
  Watches watches_;
  Signal<const Rpc&, const Message&> called_;
};

}  // namespace scrim::sdk
